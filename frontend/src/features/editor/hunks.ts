// The pending hunks of a file, drawn in its editor.
import { type EditorState, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { FileDiff, PendingFile } from "../../api";
import type { Verdict } from "../../state/decisions";
import { showError } from "../../state/overlays";
import { splitLines } from "../../ui/format";
import { wordMarks } from "../review/marks";
import { lineChanges, linesOf, mapLine } from "./changes";
import { touchesConflict } from "./conflictMarkers";
import { type Choice, otherLines, ownLines } from "./diffMarks";

/** The place of a hunk in the text. */
interface Stop {
  from: number;
  to: number;
  decide?: (verdict: Verdict) => void;
}

interface Shown {
  stops: Stop[];
  decorations: DecorationSet;
}

const nothing: Shown = { stops: [], decorations: Decoration.none };
const show = StateEffect.define<Shown>();

export const pendingHunks = StateField.define<Shown>({
  create: () => nothing,
  update(shown, { effects, changes }) {
    for (const effect of effects) if (effect.is(show)) return effect.value;
    if (changes.empty || shown === nothing) return shown;
    return {
      stops: shown.stops.map((stop) => ({ ...stop, from: changes.mapPos(stop.from), to: changes.mapPos(stop.to, 1) })),
      decorations: shown.decorations.map(changes),
    };
  },
  provide: (field) => [
    EditorView.decorations.from(field, ({ decorations }) => decorations),
    EditorView.updateListener.of(({ view }) => showKeysAtCursor(view)),
  ],
});

function stopAt(state: EditorState, at: number): Stop | undefined {
  return state.field(pendingHunks).stops.find(({ from, to }) => from <= at && at <= to);
}

/** The keys decide the hunk at the cursor, so only its buttons show them. */
function showKeysAtCursor(view: EditorView) {
  const { state } = view;
  const current = view.hasFocus && stopAt(state, state.selection.main.head);
  for (const hint of view.contentDOM.querySelectorAll<HTMLElement>(".cm-choices kbd"))
    hint.hidden = !current || stopAt(state, view.posAtDOM(hint)) !== current;
}

function verdicts(decide: (verdict: Verdict) => void, number: number): Choice[] {
  return [
    { label: "Reject", name: `Reject change ${number}`, shortcut: "Mod+Alt+N", run: () => decide("reject") },
    {
      label: "Accept",
      name: `Accept change ${number}`,
      shortcut: "Mod+Alt+Y",
      run: () => decide("accept"),
      primary: true,
    },
  ];
}

type Decide = (verdict: Verdict, file: PendingFile, hunk?: number) => Promise<void>;

/** Hunks are between the baseline and the disk, so they are moved past any unsaved edits. */
function layOut(state: EditorState, base: Text, { file, before, hunks = [] }: FileDiff, decideHunk: Decide): Shown {
  const { doc } = state;
  const texts = { hint: file.path, before: splitLines(before), after: linesOf(base) };
  const unsaved = doc.eq(base) ? [] : lineChanges(texts.after, linesOf(doc));
  const stops: Stop[] = [];
  const ranges = hunks.flatMap(({ lines, mode }, index) => {
    const { old_start, old_count, new_start, new_count } = lines;
    if (mode || old_count + new_count === 0) return [];
    const [start, end] = [mapLine(new_start, unsaved), mapLine(new_start + new_count, unsaved)];
    const lineAt = (n: number) => doc.line(Math.min(n + 1, doc.lines));
    const [from, to] = [lineAt(start).from, lineAt(Math.max(start, end - 1)).to];
    // Two sets of colours and buttons on the same lines could not be told apart.
    if (touchesConflict(state, from, to)) return [];
    const edited = unsaved.some(
      (edit) => edit.old_start < new_start + new_count && edit.old_start + edit.old_count >= new_start,
    );
    const marks = wordMarks(texts, lines);
    // A move is one decision, which the file's own buttons make.
    const decide = file.moved_from
      ? undefined
      : (verdict: Verdict) => decideHunk(verdict, file, index).catch(showError);
    stops.push({ from, to, decide });
    return [
      otherLines(doc, start, {
        side: "removed",
        lines: texts.before.slice(old_start, old_start + old_count),
        marks: marks.before,
        path: file.path,
        buttons: decide && { key: `${file.version} ${index}`, all: verdicts(decide, index + 1) },
      }),
      ...ownLines(doc, start, end, "added", edited ? [] : marks.after),
    ];
  });
  return { stops, decorations: Decoration.set(ranges, true) };
}

/** The diff must lead to the base. */
export function showHunks(view: EditorView, base: Text, diff: FileDiff | undefined, decide: Decide) {
  const shown = diff ? layOut(view.state, base, diff, decide) : nothing;
  if (shown !== view.state.field(pendingHunks)) view.dispatch({ effects: show.of(shown) });
}

export function hunkStarts(state: EditorState): number[] {
  return state.field(pendingHunks).stops.map(({ from }) => from);
}

/** Moves to the next of some places, and from the last to the first. */
export function stepTo(view: EditorView, places: number[], by: 1 | -1) {
  const { from, to } = view.state.doc.lineAt(view.state.selection.main.head);
  const anchor =
    by > 0 ? (places.find((at) => at > to) ?? places[0]) : (places.findLast((at) => at < from) ?? places.at(-1));
  if (anchor === undefined) return;
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
}

/** With the cursor in no hunk this only moves to one, so that nothing is decided unseen. */
export function decideAtCursor(view: EditorView, verdict: Verdict) {
  const { head } = view.state.selection.main;
  const { stops } = view.state.field(pendingHunks);
  if (stops.length === 0) throw new Error("this file has no changes to review");
  stopAt(view.state, head)?.decide?.(verdict);
  stepTo(view, hunkStarts(view.state), 1);
}
