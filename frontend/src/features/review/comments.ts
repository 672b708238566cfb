// The open chat's comments in a diff: starting one, and where each belongs among the rows.
import { create } from "zustand";
import type { Comment } from "../../api";
import { useChats } from "../../state/chats";
import { type Checkout, useCheckout } from "../../state/checkout";
import { placeOf } from "../../state/commentPlaces";
import { changeOpenComment, commentsOf, isOpen, openComment } from "../../state/comments";
import { type DraftComment, useDrafts } from "../../state/drafts";
import type { Row, Texts } from "./rows";

/** The form comes and goes with its row, and may take the focus from elsewhere only when it has been asked for. */
export const useFormWantsFocus = create(() => false);

export const commentedChat = (checkout: Checkout) => useChats.get(checkout).active;

export function useComments<T>(select: (comments: DraftComment[]) => T): T {
  const checkout = useCheckout();
  const chat = useChats((chats) => chats.active);
  return useDrafts((drafts) => select(commentsOf(checkout, chat, drafts)));
}

export function editComment(checkout: Checkout, comment: DraftComment) {
  openComment(checkout, commentedChat(checkout), comment);
  useFormWantsFocus.setState(true);
}

function linesOf(texts: Texts, removed: boolean, start: number, end: number): string {
  return (removed ? texts.before : texts.after).slice(start - 1, end).join("\n");
}

/** Opens the form on lines that count from 1. With extend, they join those already chosen. */
export function startComment(
  checkout: Checkout,
  path: string,
  texts: Texts,
  removed: boolean,
  from: number,
  to: number,
  extend = false,
) {
  const lines = removed ? texts.before : texts.after;
  const open = commentsOf(checkout, commentedChat(checkout)).find(isOpen);
  const isBeside = open?.path === path && !!open.removed === removed && isInPlace(open, texts);
  if (isBeside && (extend || (open.start_line <= from && to <= open.end_line))) {
    changeOpenComment(
      checkout,
      commentedChat(checkout),
      placeOf(lines, Math.min(from, open.start_line), Math.max(to, open.end_line)),
    );
    return useFormWantsFocus.setState(true);
  }
  editComment(checkout, { path, removed, text: "", inCell: texts.hint !== path, ...placeOf(lines, from, to) });
}

/** Whether a comment's lines still hold the code that it is about. */
export function isInPlace({ removed = false, start_line, end_line, code }: Comment, texts: Texts): boolean {
  return linesOf(texts, removed, start_line, end_line) === code;
}

function endsAt(comment: Comment, row: Row): boolean {
  if (row.kind !== "line") return false;
  return (comment.removed ? row.old : row.new) === comment.end_line - 1 && isInPlace(comment, row.texts);
}

export function withComments(rows: Row[], comments: DraftComment[]): Row[] {
  if (comments.length === 0) return rows;
  return rows.flatMap((row): Row[] => {
    const { file, hunk, key } = row;
    const below = comments
      .filter((comment) => endsAt(comment, row))
      .map(
        (comment, n): Row =>
          isOpen(comment)
            ? { kind: "comment-form", file, hunk, key: `${key}:form` }
            : { kind: "comment", comment, file, hunk, key: `${key}:${n}` },
      );
    return [row, ...below];
  });
}
