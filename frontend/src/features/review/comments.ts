// Comments on diff lines: the one being written, and where each belongs among the rows.
import { create } from "zustand";
import type { Comment } from "../../api";
import { addComment, removeComments } from "../../state/drafts";
import type { Row, Texts } from "./rows";

interface OpenComment {
  comment?: Comment;
  /** The saved comment that is being edited. It stays in the draft until its new text is added. */
  replaces?: Comment;
  /** The form comes and goes with its row, and may take the focus from elsewhere only when it has been asked for. */
  wantsFocus?: boolean;
}

export const useOpenComment = create<OpenComment>(() => ({}));

export const cancelComment = () => useOpenComment.setState({}, true);

export function saveComment() {
  const { comment, replaces } = useOpenComment.getState();
  const text = comment?.text.trim();
  if (comment && text) {
    if (replaces) removeComments([replaces]);
    addComment({ ...comment, text });
  }
  cancelComment();
}

/** Keeps what has been typed into another comment. */
export function editComment(comment: Comment) {
  saveComment();
  useOpenComment.setState({ comment, replaces: comment, wantsFocus: true });
}

function linesOf(texts: Texts, removed: boolean, start: number, end: number): string {
  return (removed ? texts.before : texts.after).slice(start - 1, end).join("\n");
}

/** Opens the form on lines that count from 1. With extend, they join those already chosen. */
export function startComment(path: string, texts: Texts, removed: boolean, from: number, to: number, extend = false) {
  const open = useOpenComment.getState().comment;
  const joined = extend && open?.path === path && open.removed === removed ? open : undefined;
  const start = Math.min(from, joined?.start_line ?? from);
  const end = Math.max(to, joined?.end_line ?? to);
  const code = linesOf(texts, removed, start, end);
  useOpenComment.setState({
    comment: { path, removed, start_line: start, end_line: end, code, text: open?.text ?? "" },
    wantsFocus: true,
  });
}

/** Whether a comment's lines still hold the code that it is about. */
export function isInPlace({ removed = false, start_line, end_line, code }: Comment, texts: Texts): boolean {
  return linesOf(texts, removed, start_line, end_line) === code;
}

function endsAt(comment: Comment, row: Row): boolean {
  if (row.kind !== "line") return false;
  return (comment.removed ? row.old : row.new) === comment.end_line - 1 && isInPlace(comment, row.texts);
}

export function withComments(rows: Row[], saved: Comment[], open?: Comment): Row[] {
  if (saved.length === 0 && !open) return rows;
  return rows.flatMap((row): Row[] => {
    const { file, hunk, key } = row;
    const below = saved
      .filter((comment) => endsAt(comment, row))
      .map((comment, n): Row => ({ kind: "comment", comment, file, hunk, key: `${key}:${n}` }));
    if (open && endsAt(open, row)) below.push({ kind: "comment-form", file, hunk, key: `${key}:form` });
    return [row, ...below];
  });
}
