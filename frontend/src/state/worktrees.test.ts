import { expect, test } from "vitest";
import type { Worktree } from "../api";
import { Checkout } from "./checkout";
import { unappliedFiles, useWorktrees } from "./worktrees";

test("only a worktree whose work was counted has unapplied files", () => {
  const project = new Checkout("/shop");
  useWorktrees.set(project, {
    list: ["fork", "broken", "new"].map((name) => ({ name, path: `/trees/${name}` }) as Worktree),
    work: { fork: { files: 2, lines: { added: 3, removed: 0 } }, broken: "Its folder is missing." },
  });
  const paths = ["/trees/fork", "/trees/broken", "/trees/new", "/shop"];
  expect(paths.map((path) => unappliedFiles(useWorktrees.get(project), path))).toEqual([2, 0, 0, 0]);
});
