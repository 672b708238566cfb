import { beforeEach, expect, test, vi } from "vitest";
import type { GitStatus, Review } from "../api";
import { mockApi } from "../api/mock";
import { useGit } from "./git";
import { currentPath, followMoves, noteMove } from "./moves";
import { useReview } from "./review";
import { closeFile, reopenTab, useTabs } from "./tabs";
import { followFiles } from "./tree";

let onDisk: string[];
followMoves();

beforeEach(() => {
  mockApi({ documentSince: (path) => ({ missing: !onDisk.includes(path) }), entries: () => [] });
  useTabs.setState({ files: ["src/a"], active: "src/a", moves: [] });
});

const tabsBecome = (...files: string[]) => vi.waitFor(() => expect(useTabs.getState().files).toEqual(files));

test("a tab and a card follow the agent's rename, and follow back when it is rejected", async () => {
  onDisk = ["src/b"];
  useReview.setState({ pending: { files: [{ path: "src/b", moved_from: "src/a" }] } as Review });
  await tabsBecome("src/b");
  expect(currentPath("src/a")).toBe("src/b");
  onDisk = ["src/a"];
  followFiles(["src/a", "src/b"]);
  await tabsBecome("src/a");
  expect(currentPath("src/a")).toBe("src/a");
});

test("a tab follows git mv", async () => {
  onDisk = ["src/c"];
  useGit.setState({ status: { staged: { files: [{ path: "src/c", from: "src/a" }] } } as GitStatus });
  await tabsBecome("src/c");
});

test("Reopen and a card follow a renamed folder, until a new file takes the old path", async () => {
  closeFile("src/a");
  noteMove("src", "lib");
  reopenTab();
  expect([useTabs.getState().active, currentPath("src/a")]).toEqual(["lib/a", "lib/a"]);
  onDisk = ["src", "lib"];
  followFiles(["src"]);
  await vi.waitFor(() => expect(currentPath("src/a")).toBe("src/a"));
  await tabsBecome("lib/a");
});
