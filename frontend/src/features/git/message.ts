// The commit message: what the user has typed, or else what git offers for the commit at hand.
import type { GitStatus } from "../../api";
import { type Checkout, useCheckout } from "../../state/checkout";
import { draftIn, setDraft, useDrafts } from "../../state/drafts";
import { useGit } from "../../state/git";
import { checkoutStore } from "../../state/stores";

/** What is typed is kept among the chats' drafts, and so survives a restart. */
const draftKey = (checkout: Checkout) => draftIn(checkout, "commit");

/** The message of a merge, or of the commit to amend. It is never stored, so it cannot outlive the merge or amend. */
export const useOffer = checkoutStore<{ amend: boolean; text: string }>((checkout) => {
  useGit.subscribe(checkout, ({ status }, before) => {
    if (situation(status) !== situation(before.status)) offerMessage(checkout);
  });
  return { amend: false, text: useGit.get(checkout).status?.message ?? "" };
});

export const commitMessage = (checkout: Checkout) =>
  useDrafts.get(checkout).texts[draftKey(checkout)] ?? useOffer.get(checkout).text;

export function useCommitMessage(): string {
  const offered = useOffer(({ text }) => text);
  const key = draftKey(useCheckout());
  return useDrafts(({ texts }) => texts[key] ?? offered);
}

export function setCommitMessage(checkout: Checkout, text: string) {
  setDraft(checkout, draftKey(checkout), text);
  useOffer.set(checkout, { text: "" });
}

/** Goes back to a new commit, with the message that git proposes for it, if any. */
export function offerMessage(checkout: Checkout) {
  useOffer.set(checkout, { amend: false, text: useGit.get(checkout).status?.message ?? "" });
}

const situation = (status?: GitStatus) => [status?.branch, status?.head, status?.operation, status?.message].join("\n");
