import { expect, test } from "vitest";
import type { GitStatus } from "../../api";
import { itemsOf, stopAfter } from "./items";

const area = (paths: string) => ({ total: paths.length, files: [...paths].map((path) => ({ path, mark: "M" })) });
const list = (staged: string, unstaged: string) =>
  itemsOf({ conflicts: area(""), staged: area(staged), unstaged: area(unstaged) } as GitStatus, {});

test.each([
  ["stays on its file when another comes above it", "c", list("", "abcd"), "unstaged c"],
  ["goes to the next file when its own is staged", "c", list("c", "bd"), "unstaged d"],
  ["goes back from the last file", "d", list("d", "bc"), "unstaged c"],
])("the cursor %s", (_, path, after, wanted) => {
  const before = list("", "bcd");
  const index = before.findIndex(({ key }) => key === `unstaged ${path}`);
  expect(after[stopAfter(before, index, after)]?.key).toBe(wanted);
});
