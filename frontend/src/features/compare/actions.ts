import type { Candidate } from "../../api";
import { refreshChats, selectChat } from "../../state/chats";
import type { Checkout } from "../../state/checkout";
import { refreshCandidates } from "../../state/comparisons";
import { clearSent, draftMessage } from "../../state/compose";
import { focusOn, useLayout } from "../../state/layout";
import { showError } from "../../state/overlays";
import { checkoutOf } from "../../state/switching";
import { showCompare } from "../../state/tabs";
import { refreshWorktrees, useWorktrees } from "../../state/worktrees";
import { saveFirst } from "../editor/saveFirst";

/** Opens a candidate's chat, with Compare in front of its worktree's tabs. */
export async function showCandidate({ project }: Checkout, { chat, worktree: name }: Candidate) {
  const worktree = useWorktrees.get(project).list.find((each) => each.name === name && !each.removed);
  const checkout = worktree ? await checkoutOf(project, worktree).catch(showError) : project;
  if (checkout) showCompare(checkout);
  selectChat(project, chat);
}

/** Sends a chat's draft to several models, and clears it only once they have all begun. */
export async function compareDraft(checkout: Checkout, chat: string, entrants: string[], command: string) {
  const { project } = checkout;
  const message = draftMessage(checkout, chat);
  await project.inOrder("choices");
  const [first] = await project.api.compare({ message, entrants, command, mode: await project.api.mode(chat) });
  clearSent(checkout, chat, message);
  await Promise.all([refreshWorktrees(project), refreshChats(project), refreshCandidates(project)]);
  useLayout.setState({ sidebarTab: "agents" });
  if (first) await showCandidate(project, first);
  focusOn("composer");
}

export async function checkAgain(checkout: Checkout, chat: string) {
  const question = {
    text: "The check does not include unsaved changes.",
    confirm: "Save all",
    other: "Continue without saving",
  };
  if (await saveFirst(checkout, () => true, question)) await checkout.project.api.checkAgain(chat);
}

export function stopAll({ project }: Checkout, group: Candidate[]) {
  Promise.all(group.map(({ chat }) => project.api.stop(chat))).catch(showError);
}
