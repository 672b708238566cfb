// The commit message: what the user has typed, or else what git offers for the commit at hand.
import { create } from "zustand";
import type { GitStatus } from "../../api";
import { setDraft, useDrafts } from "../../state/drafts";
import { useGit } from "../../state/git";

/** What is typed is kept among the chats' drafts, and so survives a restart. */
const draftKey = "commit";

/** The message of a merge, or of the commit to amend. It is never stored, so it cannot outlive its reason. */
export const useOffer = create(() => ({ amend: false, text: "" }));

export const commitMessage = () => useDrafts.getState().texts[draftKey] ?? useOffer.getState().text;

export function useCommitMessage(): string {
  const offered = useOffer(({ text }) => text);
  return useDrafts(({ texts }) => texts[draftKey] ?? offered);
}

export function setCommitMessage(text: string) {
  setDraft(draftKey, text);
  useOffer.setState({ text: "" });
}

/** Goes back to a new commit, with the message that git proposes for it, if any. */
export function offerMessage() {
  useOffer.setState({ amend: false, text: useGit.getState().status?.message ?? "" });
}

const situation = (status?: GitStatus) => [status?.branch, status?.head, status?.operation, status?.message].join("\n");

useGit.subscribe(({ status }, before) => {
  if (situation(status) !== situation(before.status)) offerMessage();
});
