// Turns diffs into the flat list of rows that the review view draws.
import type { CellChange, Comment, FileDiff, Finding, LineChange, PendingFile } from "../../api";
import { splitLines } from "../../ui/format";

/** Two versions of a text: a file, or one cell of a notebook. */
export interface Texts {
  before: string[];
  after: string[];
  /** A path or a language, for colours. */
  hint: string;
}

/** A line of each version, counting from 0. A changed line has only one, unless two are shown side by side. */
export interface LineRow {
  kind: "line";
  texts: Texts;
  old?: number;
  new?: number;
  change?: LineChange;
  sideBySide: boolean;
}

type Content =
  | { kind: "header" | "loading" | "end" | "preview" | "mode" }
  | { kind: "note"; text: string }
  | { kind: "cell"; cell: CellChange }
  | { kind: "gap"; id: string; lines: number; open: boolean }
  | { kind: "comment"; comment: Comment }
  | { kind: "comment-form" }
  | { kind: "finding"; finding: Finding; onItsLine: boolean }
  | LineRow;

export type Row = Content & {
  key: string;
  file: PendingFile;
  /** The hunk that the row belongs to, counting from 0. */
  hunk?: number;
  /** The row carries its hunk's buttons. */
  leads?: boolean;
};

export interface RowOptions {
  sideBySide: boolean;
  /** The ids of unfolded gaps. */
  unfolded: string[];
}

const context = 3;
const smallestGap = 3;

type Part = Content & { hunk?: number; leads?: boolean };

function changedLines(texts: Texts, change: LineChange, sideBySide: boolean): LineRow[] {
  const run = (start: number, count: number) => Array.from({ length: count }, (_, n) => start + n);
  const [removed, added] = [run(change.old_start, change.old_count), run(change.new_start, change.new_count)];
  const line = { kind: "line", texts, change, sideBySide } as const;
  if (sideBySide)
    return run(0, Math.max(removed.length, added.length)).map((n) => ({ ...line, old: removed[n], new: added[n] }));
  return [...removed.map((old) => ({ ...line, old })), ...added.map((number) => ({ ...line, new: number }))];
}

/** The unchanged lines from one place to another, with all but their edges folded. */
function unchangedLines(texts: Texts, old: number, from: number, to: number, id: string, options: RowOptions): Part[] {
  const lines = (start: number, end: number): Part[] =>
    Array.from({ length: Math.max(0, end - start) }, (_, n) => ({
      kind: "line",
      texts,
      sideBySide: options.sideBySide,
      old: old + start - from + n,
      new: start + n,
    }));
  const gapStart = from === 0 && old === 0 ? from : from + context;
  const gapEnd = id.endsWith("end") ? to : to - context;
  if (gapEnd - gapStart < smallestGap) return lines(from, to);
  const open = options.unfolded.includes(id);
  return [
    ...lines(from, gapStart),
    { kind: "gap", id, lines: gapEnd - gapStart, open },
    ...lines(open ? gapStart : gapEnd, to),
  ];
}

function textParts(
  texts: Texts,
  changes: { lines: LineChange; hunk: number }[],
  scope: string,
  options: RowOptions,
): Part[] {
  const parts: Part[][] = [];
  let [old, next] = [0, 0];
  for (const { lines, hunk } of changes) {
    parts.push(unchangedLines(texts, old, next, lines.new_start, `${scope}${next}`, options));
    const changed: Part[] = changedLines(texts, lines, options.sideBySide);
    if (changed.length === 0)
      changed.push({ kind: "note", text: texts.after.length ? "This change is not visible in the text" : "Empty" });
    parts.push(changed.map((part) => ({ ...part, hunk })));
    [old, next] = [lines.old_start + lines.old_count, lines.new_start + lines.new_count];
  }
  parts.push(unchangedLines(texts, old, next, texts.after.length, `${scope}end`, options));
  return parts.flat();
}

const textsOf = new WeakMap<object, Texts>();

/** The same source returns the same object, so that colours and word marks can be cached by it. */
export function textsFor(source: { before: string; after: string }, hint: string): Texts {
  const texts = textsOf.get(source) ?? { before: splitLines(source.before), after: splitLines(source.after), hint };
  textsOf.set(source, texts);
  return texts;
}

function cellParts(cell: CellChange, hunk: number, options: RowOptions): Part[] {
  const texts = textsFor(cell, cell.index < 0 ? "json" : cell.type === "code" ? "python" : cell.type);
  const changes = (cell.lines ?? []).map((lines) => ({ lines, hunk }));
  const parts: Part[] = [{ kind: "cell", cell }, ...textParts(texts, changes, `cell${cell.index}:`, options)];
  return parts.map((part) => ({ ...part, hunk }));
}

function bodyParts(diff: FileDiff, options: RowOptions): Part[] {
  const hunks = (diff.hunks ?? []).map((hunk, n) => ({ ...hunk, hunk: diff.file.moved_from ? 0 : n }));
  const content = hunks.filter(({ mode }) => !mode);
  const parts: Part[][] = [(diff.notes ?? []).map((text) => ({ kind: "note", text }))];
  if (diff.cells) parts.push(...diff.cells.map((cell) => cellParts(cell, 0, options)));
  else if (content.some(({ cell }) => cell))
    parts.push(...content.map(({ cell, hunk }) => (cell ? cellParts(cell, hunk, options) : [])));
  else if (diff.file.moved_from && diff.before === diff.after)
    parts.push([{ kind: "note", text: "Moved, with the same content", hunk: 0 }]);
  else if (content.length > 0 && (diff.file.kind === "text" || diff.file.kind === "notebook")) {
    parts.push(textParts(textsFor(diff, diff.file.path), content, "", options));
  } else parts.push(content.map(({ hunk }) => ({ kind: "preview", hunk })));
  parts.push(hunks.filter(({ mode }) => mode).map(({ hunk }) => ({ kind: "mode", hunk })));
  return parts.flat();
}

/** The rows between a file's header and its end. */
export function bodyRows(diff: FileDiff, options: RowOptions): Row[] {
  let latestHunk: number | undefined;
  return bodyParts(diff, options).map((part, n) => {
    const leads = part.hunk !== undefined && part.hunk !== latestHunk;
    latestHunk = part.hunk ?? latestHunk;
    return { ...part, leads, file: diff.file, key: `${diff.file.path}\0${n}` };
  });
}
