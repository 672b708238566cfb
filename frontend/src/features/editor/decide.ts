// Accepting and rejecting in the editor, where unsaved edits may lie over the agent's lines.
import type { LineChange, PendingFile } from "../../api";
import type { Checkout } from "../../state/checkout";
import { decideFile, type Verdict } from "../../state/decisions";
import { loadWholeDiff, refreshReview, useReview } from "../../state/review";
import type { Buffer } from "./buffer";
import { lineChanges, linesOf, mapLine, touchesLines } from "./changes";
import { saveFirst } from "./saveFirst";

const hunksOf = (checkout: Checkout, path: string) =>
  (useReview.get(checkout).wholeDiffs.get(path)?.hunks ?? []).map(({ lines }) => lines);

/** Decides one hunk as the editor shows it, or without a number the whole file. */
export async function decideShown(buffer: Buffer, verdict: Verdict, file: PendingFile, hunk?: number) {
  const { path } = file;
  const unsaved = lineChanges(linesOf(buffer.base), linesOf(buffer.view.state.doc));
  const isEdited = (lines: LineChange) => unsaved.some((edit) => touchesLines(edit, lines.new_start, lines.new_count));
  const edited = hunksOf(buffer.checkout, path).find((lines, n) => n === (hunk ?? n) && isEdited(lines));
  if (!edited) return decideFile(buffer.checkout, verdict, file, hunk);

  const text =
    "You have unsaved edits in the lines that the agent changed. Save them before you accept or reject the change.";
  if (!(await saveFirst(buffer.checkout, (other) => other === path, { text, confirm: `Save and ${verdict}` }))) return;
  await refreshReview(buffer.checkout);
  const now = useReview.get(buffer.checkout).pending?.files?.find((other) => other.path === path);
  if (now) await loadWholeDiff(buffer.checkout, now);
  // The user has not seen changes that reached the disk after the save.
  if (!now || useReview.get(buffer.checkout).wholeDiffs.get(path)?.after !== buffer.base.toString()) return;
  if (hunk === undefined) return decideFile(buffer.checkout, verdict, now);
  const start = mapLine(edited.new_start, unsaved);
  const shown = {
    ...edited,
    old_start: start,
    old_count: mapLine(edited.new_start + edited.new_count, unsaved) - start,
  };
  const [only, ...more] = hunksOf(buffer.checkout, path).flatMap((lines, n) =>
    touchesLines(shown, lines.new_start, lines.new_count) ? n : [],
  );
  // A hunk that the save has split now shows as several, each with its own buttons.
  if (only !== undefined && more.length === 0) decideFile(buffer.checkout, verdict, now, only);
}
