import { expect, test, vi } from "vitest";
import type { Worktree } from "../../api";
import { mockApi } from "../../api/mock";
import { Checkout } from "../../state/checkout";
import { useOverlays } from "../../state/overlays";
import { removeWorktree, restoreWorktree } from "./actions";

// A worktree that cannot be opened is removed without a question.
vi.mock("../../state/switching", () => ({ checkoutOf: () => Promise.reject(new Error("it cannot be opened")) }));
mockApi({ removeWorktree: () => {}, restoreWorktree: () => {}, worktrees: () => [] });

test("the offer to undo a removal goes when the worktree is restored in another way", async () => {
  const project = new Checkout("/shop");
  const worktree = { name: "one" } as Worktree;
  await removeWorktree(project, worktree);
  expect(useOverlays.getState().toasts).toMatchObject([{ action: { label: "Undo" } }]);
  await restoreWorktree(project, worktree);
  expect(useOverlays.getState().toasts).toEqual([]);
});
