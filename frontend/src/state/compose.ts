// Turns a draft into a message, and back.
import type { Message } from "../api";
import type { Checkout } from "./checkout";
import { commentsToSend, removeSentComments, setComments } from "./comments";
import { addUploads, removeUploads, setDraft, useDrafts } from "./drafts";
import { editorState } from "./tabs";

export function draftMessage(checkout: Checkout, chat: string): Message {
  const { texts, uploads } = useDrafts.get(checkout);
  const typed = texts[chat] ?? "";
  const text = uploads[chat] && typed.trim() === "" ? "Look at what I have attached." : typed;
  return { text, comments: commentsToSend(checkout, chat), uploads: uploads[chat], editor: editorState(checkout) };
}

/** Takes a message out of the draft, and leaves what has been added since. */
export function clearSent(checkout: Checkout, chat: string, { text, comments = [], uploads = [] }: Message) {
  const now = useDrafts.get(checkout).texts[chat] ?? "";
  setDraft(checkout, chat, now.startsWith(text) ? now.slice(text.length) : now);
  removeSentComments(checkout, chat, comments);
  removeUploads(checkout, chat, uploads);
}

/** Puts a message back, ahead of what the draft holds. */
export function restoreDraft(checkout: Checkout, chat: string, { text, comments = [], uploads = [] }: Message) {
  setDraft(checkout, chat, [text, useDrafts.get(checkout).texts[chat]].filter(Boolean).join("\n\n"));
  setComments(checkout, chat, (now) => [...comments, ...now]);
  addUploads(checkout, chat, uploads);
}
