// Diffs two texts, fast enough to run between keystrokes.
import type { ChangeSpec, Text } from "@codemirror/state";
import { diffArrays } from "diff";
import type { LineChange } from "../../api";

/** Past this many moved or repeated lines, all between the first and the last difference is one change. */
const maxEditLength = 600;

export function linesOf(text: Text): string[] {
  return text.toJSON();
}

function commonEnds<T>(a: ArrayLike<T>, b: ArrayLike<T>): [head: number, tail: number] {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (tail < shorter - head && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [head, tail];
}

/** The pairs of lines that stay, in order. Those that only one side has are left out first, which is most that changed. */
function matches(before: string[], after: string[]): [number, number][] {
  const shared = (lines: string[], others: Set<string>) => [...lines.keys()].filter((n) => others.has(lines[n] ?? ""));
  const [a, b] = [shared(before, new Set(after)), shared(after, new Set(before))];
  const parts = diffArrays(a, b, { maxEditLength, comparator: (old, now) => before[old] === after[now] }) ?? [];
  const pairs: [number, number][] = [];
  let [inA, inB] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (!added && !removed) for (let n = 0; n < count; n++) pairs.push([a[inA + n] ?? 0, b[inB + n] ?? 0]);
    if (!added) inA += count;
    if (!removed) inB += count;
  }
  return pairs;
}

export function lineChanges(before: string[], after: string[]): LineChange[] {
  const [head, tail] = commonEnds(before, after);
  const [a, b] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const pairs = matches(a, b);
  pairs.push([a.length, b.length]);
  const changes: LineChange[] = [];
  let [old, now] = [0, 0];
  for (const [nextOld, nextNow] of pairs) {
    if (nextOld > old || nextNow > now) {
      changes.push({
        old_start: head + old,
        old_count: nextOld - old,
        new_start: head + now,
        new_count: nextNow - now,
      });
    }
    [old, now] = [nextOld + 1, nextNow + 1];
  }
  return changes;
}

/** Where the boundary before a line lies after some changes. Lines count from 0. */
export function mapLine(line: number, changes: LineChange[]): number {
  const change = changes.findLast(({ old_start }) => old_start < line);
  if (!change) return line;
  const past = line - change.old_start - change.old_count;
  return change.new_start + (past < 0 ? Math.min(line - change.old_start, change.new_count) : change.new_count + past);
}

/** Whether a change touches some of the lines that it starts from, or inserts just where they begin. */
export function touchesLines({ old_start, old_count }: LineChange, start: number, count: number): boolean {
  return old_start === start || (old_start < start + count && start < old_start + old_count);
}

/** Makes the changes of two texts that both come from base. It returns nothing if they change the same lines. */
export function mergeLines(base: string[], mine: string[], theirs: string[]): string[] | undefined {
  const [own, others] = [lineChanges(base, mine), lineChanges(base, theirs)];
  if (own.some((change) => others.some((other) => touchesLines(change, other.old_start, other.old_count)))) return;
  const from = (lines: string[]) => (change: LineChange) => ({ ...change, lines });
  const all = [...own.map(from(mine)), ...others.map(from(theirs))].sort((a, b) => b.old_start - a.old_start);
  const merged = [...base];
  for (const { old_start, old_count, new_start, new_count, lines } of all) {
    merged.splice(old_start, old_count, ...lines.slice(new_start, new_start + new_count));
  }
  return merged;
}

/** Small edits that turn one text into another, so that selections, folds and undo stay in place. */
export function edits(before: string, after: string, offset = 0): ChangeSpec[] {
  const withEndings = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const [a, b] = [withEndings(before), withEndings(after)];
  let [line, at] = [0, offset];
  return lineChanges(a, b).map(({ old_start, old_count, new_start, new_count }) => {
    while (line < old_start) at += a[line++]?.length ?? 0;
    const old = a.slice(old_start, old_start + old_count).join("");
    const now = b.slice(new_start, new_start + new_count).join("");
    const [head, tail] = commonEnds(old, now);
    return { from: at + head, to: at + old.length - tail, insert: now.slice(head, now.length - tail) };
  });
}
