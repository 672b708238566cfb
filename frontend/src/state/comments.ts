// Comments on diff lines. Each belongs to one chat's draft from its first letter, and goes with that chat's next message.
import type { Comment } from "../api";
import type { Checkout } from "./checkout";
import { type DraftComment, useDrafts } from "./drafts";

const none: DraftComment[] = [];

export const commentsOf = (checkout: Checkout, chat: string, { comments } = useDrafts.get(checkout)) =>
  comments[chat] ?? none;

export const isOpen = (comment: DraftComment) => comment.added !== undefined;
export const hasText = (comment: DraftComment) => comment.text.trim() !== "";

export function setComments(checkout: Checkout, chat: string, change: (now: DraftComment[]) => DraftComment[]) {
  useDrafts.set(checkout, ({ comments: { [chat]: now = none, ...others } }) => {
    const changed = change(now);
    return { comments: changed.length > 0 ? { ...others, [chat]: changed } : others };
  });
}

/** Ends the open comment with what was typed, or else with the text that it had before. */
export function closeComment(checkout: Checkout, chat: string, keep: "typed" | "added") {
  const closed = ({ added, text, ...place }: DraftComment) => ({
    ...place,
    // Emptying a comment is not how it is removed.
    text: (keep === "typed" && text.trim()) || (added ?? ""),
  });
  setComments(checkout, chat, (now) =>
    now.map((comment) => (isOpen(comment) ? closed(comment) : comment)).filter(hasText),
  );
}

/** Opens a new comment or one of the chat's. What was typed into another stays on its own lines. */
export function openComment(checkout: Checkout, chat: string, comment: DraftComment) {
  if (isOpen(comment)) return;
  closeComment(checkout, chat, "typed");
  const open = { ...comment, added: comment.text };
  setComments(checkout, chat, (now) =>
    now.includes(comment) ? now.map((other) => (other === comment ? open : other)) : [...now, open],
  );
}

export function changeOpenComment(checkout: Checkout, chat: string, change: Partial<DraftComment>) {
  setComments(checkout, chat, (now) => now.map((comment) => (isOpen(comment) ? { ...comment, ...change } : comment)));
}

export function removeComment(checkout: Checkout, chat: string, gone: DraftComment) {
  setComments(checkout, chat, (now) => now.filter((comment) => comment !== gone));
}

/** The comments as a message carries them, an unfinished one included. */
export function commentsToSend(checkout: Checkout, chat: string): Comment[] {
  const written = commentsOf(checkout, chat).filter(hasText);
  return written.map(({ path, removed, start_line, end_line, code, text }) => ({
    path,
    removed,
    start_line,
    end_line,
    code,
    text: text.trim(),
  }));
}

/** Leaves what has been written since. Line numbers may have moved meanwhile. */
export function removeSentComments(checkout: Checkout, chat: string, sent: Comment[]) {
  const wasSent = ({ path, code, text }: DraftComment) =>
    sent.some((other) => other.path === path && other.code === code && other.text === text.trim());
  setComments(checkout, chat, (now) => now.filter((comment) => !wasSent(comment)));
}
