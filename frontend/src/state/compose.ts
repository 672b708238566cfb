// Turns a draft into a message, and back.
import type { Message } from "../api";
import { commentsToSend, removeSentComments, setComments } from "./comments";
import { addUploads, removeUploads, setDraft, useDrafts } from "./drafts";
import { editorState } from "./tabs";

export function draftMessage(chat: string): Message {
  const { texts, uploads } = useDrafts.getState();
  const typed = texts[chat] ?? "";
  const text = uploads[chat] && typed.trim() === "" ? "Look at what I have attached." : typed;
  return { text, comments: commentsToSend(chat), uploads: uploads[chat], editor: editorState() };
}

/** Takes a message out of the draft, and leaves what has been added since. */
export function clearSent(chat: string, { text, comments = [], uploads = [] }: Message) {
  const now = useDrafts.getState().texts[chat] ?? "";
  setDraft(chat, now.startsWith(text) ? now.slice(text.length) : now);
  removeSentComments(chat, comments);
  removeUploads(chat, uploads);
}

/** Puts a message back, ahead of what the draft holds. */
export function restoreDraft(chat: string, { text, comments = [], uploads = [] }: Message) {
  setDraft(chat, [text, useDrafts.getState().texts[chat]].filter(Boolean).join("\n\n"));
  setComments(chat, (now) => [...comments, ...now]);
  addUploads(chat, uploads);
}
