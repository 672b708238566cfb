// What the user has typed and not yet sent.
import type { Comment, Upload } from "../api";
import type { Checkout } from "./checkout";
import { projectStore } from "./stores";

export interface DraftComment extends Comment {
  /** Present while its form is open: the text that Cancel goes back to. */
  added?: string;
  /** The neighbouring lines, nearest first. */
  around?: { above: string[]; below: string[] };
  /** Its lines are those of a notebook's cell, and not of the file. */
  inCell?: boolean;
}

export interface Drafts {
  /** By chat. */
  texts: Record<string, string>;
  uploads: Record<string, Upload[]>;
  comments: Record<string, DraftComment[]>;
}

export const useDrafts = projectStore<Drafts>(() => ({ texts: {}, uploads: {}, comments: {} }));

export function setDraft(checkout: Checkout, chat: string, text: string) {
  useDrafts.set(checkout, ({ texts: { [chat]: _, ...others } }) => ({
    texts: text ? { ...others, [chat]: text } : others,
  }));
}

function setUploads(checkout: Checkout, chat: string, change: (now: Upload[]) => Upload[]) {
  useDrafts.set(checkout, ({ uploads: { [chat]: now = [], ...others } }) => {
    const changed = change(now);
    return { uploads: changed.length > 0 ? { ...others, [chat]: changed } : others };
  });
}

export function withoutUploads(uploads: Upload[], gone: Upload[]): Upload[] {
  return uploads.filter(({ id }) => !gone.some((other) => other.id === id));
}

export function addUploads(checkout: Checkout, chat: string, added: Upload[]) {
  setUploads(checkout, chat, (now) => [...withoutUploads(now, added), ...added]);
}

export function removeUploads(checkout: Checkout, chat: string, gone: Upload[]) {
  setUploads(checkout, chat, (now) => withoutUploads(now, gone));
}

/** The name of a draft that belongs to one checkout, such as a commit message. */
export const draftIn = (checkout: Checkout, name: string) =>
  checkout === checkout.project ? name : `${name} in ${checkout.path}`;
