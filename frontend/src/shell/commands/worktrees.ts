import { newChat, useChats } from "../../state/chats";
import type { Checkout } from "../../state/checkout";
import { setPlace, worktreeOf } from "../../state/worktrees";
import type { Command } from "./command";

async function newChatInWorktree(checkout: Checkout) {
  await newChat(checkout);
  setPlace(checkout, useChats.get(checkout).active, {});
}

const onOpenChat = (action: "applyWorktree" | "createBranch" | "removeWorktree") => async (checkout: Checkout) => {
  const worktree = worktreeOf(checkout, useChats.get(checkout).active);
  if (!worktree || worktree.removed) throw new Error("this chat has no worktree");
  await (await import("../../features/worktrees/actions"))[action](checkout, worktree);
};

export const worktreeCommands: Command[] = [
  { id: "new-worktree-chat", title: "Worktree: New chat in a worktree", run: newChatInWorktree },
  { id: "apply-worktree", title: "Worktree: Apply to the main folder", run: onOpenChat("applyWorktree") },
  { id: "worktree-branch", title: "Worktree: Create branch", run: onOpenChat("createBranch") },
  { id: "remove-worktree", title: "Worktree: Remove", run: onOpenChat("removeWorktree") },
];
