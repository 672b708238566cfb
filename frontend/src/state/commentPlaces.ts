// Keeps comments attached to their code as lines above are added or removed.

import type { Checkout } from "./checkout";
import { commentsOf, setComments } from "./comments";
import { type DraftComment, useDrafts } from "./drafts";
import { loader } from "./stores";
import { pathOfChat } from "./worktrees";

const reach = 3;

/** The place of some lines, which count from 1. */
export function placeOf(lines: string[], start: number, end: number) {
  const above = lines.slice(Math.max(0, start - 1 - reach), start - 1).reverse();
  const around = { above, below: lines.slice(end, end + reach) };
  return { start_line: start, end_line: end, code: lines.slice(start - 1, end).join("\n"), around };
}

/** Finds a comment's code again. Among equal lines its neighbours decide, and then the distance. Where it is gone, the comment stays. */
function relocated(comment: DraftComment, lines: string[]): DraftComment {
  const { start_line: was, around: { above = [], below = [] } = {} } = comment;
  const code = comment.code.split("\n");
  const starts = [...lines.keys()].filter((at) => code.every((line, n) => lines[at + n] === line));
  const neighbours = (at: number) =>
    above.filter((line, n) => lines[at - 1 - n] === line).length +
    below.filter((line, n) => lines[at + code.length + n] === line).length;
  const [best] = starts
    .filter((at) => starts.length === 1 || at + 1 === was || neighbours(at) > 0)
    .sort((a, b) => neighbours(b) - neighbours(a) || Math.abs(a + 1 - was) - Math.abs(b + 1 - was));
  return best === undefined || best + 1 === was
    ? comment
    : { ...comment, ...placeOf(lines, best + 1, best + code.length) };
}

/** The chats that have comments on this checkout's files. */
const commenting = (checkout: Checkout) =>
  Object.keys(useDrafts.get(checkout).comments).filter((chat) => pathOfChat(checkout, chat) === checkout.path);

/** Moves the comments on one side of a file's diff to where their code is in its text. */
export function moveComments(checkout: Checkout, path: string, removed: boolean, text: string) {
  const isHere = (comment: DraftComment) => comment.path === path && !!comment.removed === removed && !comment.inCell;
  for (const chat of commenting(checkout)) {
    const now = commentsOf(checkout, chat);
    if (!now.some(isHere)) continue;
    const lines = text.replace(/\n$/, "").split("\n");
    const moved = now.map((comment) => (isHere(comment) ? relocated(comment, lines) : comment));
    if (moved.some((comment, n) => comment !== now[n])) setComments(checkout, chat, () => moved);
  }
}

/** Reads the commented files, which may be out of sight or no longer in review. */
export const refreshCommentPlaces = loader(async (checkout) => {
  const comments = commenting(checkout).flatMap((chat) => commentsOf(checkout, chat));
  for (const path of new Set(comments.filter(({ removed }) => !removed).map(({ path }) => path))) {
    // A comment on a file that is gone still quotes its code.
    const document = await checkout.api.document(path).catch(() => undefined);
    if (document?.kind === "text") moveComments(checkout, path, false, document.content);
  }
});
