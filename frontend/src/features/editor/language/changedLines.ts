import type { FileEdit } from "../../../api";

interface ChangedLine {
  number: number;
  pieces: { kept: string; removed?: string; added?: string }[];
}

/** The most that is kept before a change, so that one far along a line is in view. */
const maxLead = 40;

/** The lines that an edit changes, for a preview. A change that spans lines shows on its first. */
export function changedLines({ before, changes }: FileEdit): ChangedLine[] {
  const lines = before.split("\n");
  const changed: ChangedLine[] = [];
  let column = 1;
  for (const { range, text: added } of changes ?? []) {
    const { start, end } = range;
    const line = lines[start.line - 1] ?? "";
    const last = changed.at(-1);
    const continues = last?.number === start.line;
    const pieces = continues ? last.pieces.slice(0, -1) : [];
    const lead = continues ? line.slice(column - 1, start.column - 1) : line.slice(0, start.column - 1).trimStart();
    column = end.line === start.line ? end.column : line.length + 1;
    const kept = lead.length > maxLead ? `…${lead.slice(-maxLead)}` : lead;
    pieces.push({ kept, removed: line.slice(start.column - 1, column - 1), added }, { kept: line.slice(column - 1) });
    if (continues) last.pieces = pieces;
    else changed.push({ number: start.line, pieces });
  }
  return changed;
}
