import { beforeEach, expect, test, vi } from "vitest";
import type { GitStatus, Review } from "../api";
import { mockApi } from "../api/mock";
import { Checkout } from "./checkout";
import { useGit } from "./git";
import { currentPath, followMoves, noteMove } from "./moves";
import { useReview } from "./review";
import { closeFile, reopenTab, useTabs } from "./tabs";
import { followFiles } from "./tree";

const checkout = new Checkout("/shop");

let onDisk: string[];
followMoves(checkout);

beforeEach(() => {
  mockApi({ documentSince: (path) => ({ missing: !onDisk.includes(path) }), entries: () => [] });
  useTabs.set(checkout, { files: ["src/a"], active: "src/a", moves: [] });
});

const tabsBecome = (...files: string[]) => vi.waitFor(() => expect(useTabs.get(checkout).files).toEqual(files));

test("a tab and a card follow the agent's rename, and follow back when it is rejected", async () => {
  onDisk = ["src/b"];
  useReview.set(checkout, { pending: { files: [{ path: "src/b", moved_from: "src/a" }] } as Review });
  await tabsBecome("src/b");
  expect(currentPath(checkout, "src/a")).toBe("src/b");
  onDisk = ["src/a"];
  followFiles(checkout, ["src/a", "src/b"]);
  await tabsBecome("src/a");
  expect(currentPath(checkout, "src/a")).toBe("src/a");
});

test("a tab follows git mv", async () => {
  onDisk = ["src/c"];
  useGit.set(checkout, { status: { staged: { files: [{ path: "src/c", from: "src/a" }] } } as GitStatus });
  await tabsBecome("src/c");
});

test("Reopen and a card follow a renamed folder, until a new file takes the old path", async () => {
  closeFile(checkout, "src/a");
  noteMove(checkout, "src", "lib");
  reopenTab(checkout);
  expect([useTabs.get(checkout).active, currentPath(checkout, "src/a")]).toEqual(["lib/a", "lib/a"]);
  onDisk = ["src", "lib"];
  followFiles(checkout, ["src"]);
  await vi.waitFor(() => expect(currentPath(checkout, "src/a")).toBe("src/a"));
  await tabsBecome("lib/a");
});
