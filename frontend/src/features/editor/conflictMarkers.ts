// Colours what lies between conflict markers, ours or git's, and offers to keep one side.
import { type EditorState, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { choices, ownLines } from "./diffMarks";

/** The lines of the markers, from 0. Without a common ancestor's part, firstEnd is the divider. */
interface Conflict {
  start: number;
  firstEnd: number;
  divider: number;
  end: number;
}

const opening = "<<<<<<< ";

function conflictsIn(doc: Text): Conflict[] {
  const found: Conflict[] = [];
  let open: Partial<Conflict> = {};
  let n = 0;
  for (const line of doc.iterLines()) {
    const { start, firstEnd = n, divider } = open;
    if (line.startsWith(opening)) open = { start: n };
    else if (divider === undefined && line.startsWith("||||||| ")) open.firstEnd = n;
    else if (divider === undefined && line === "=======") open = { start, firstEnd, divider: n };
    else if (start !== undefined && divider !== undefined && line.startsWith(">>>>>>> ")) {
      found.push({ start, firstEnd, divider, end: n });
      open = {};
    }
    n++;
  }
  return found;
}

function keep(view: EditorView, index: number, first: boolean, second: boolean) {
  const { doc, readOnly } = view.state;
  const conflict = conflictsIn(doc)[index];
  if (!conflict || readOnly) return;
  const { start, firstEnd, divider, end } = conflict;
  const at = (line: number) => (line < doc.lines ? doc.line(line + 1).from : doc.length);
  const changes = [
    { from: at(start), to: at(first ? start + 1 : firstEnd) },
    { from: at(firstEnd), to: at(second ? divider + 1 : end) },
    { from: at(end), to: at(end + 1) },
  ];
  view.dispatch({ changes, selection: { anchor: at(start) }, userEvent: "delete.conflict" });
  view.focus();
}

class Buttons extends WidgetType {
  constructor(readonly index: number) {
    super();
  }

  override eq({ index }: Buttons) {
    return index === this.index;
  }

  toDOM(view: EditorView) {
    const choice = (label: string, first: boolean, second: boolean) => ({
      label,
      name: `${label} in conflict ${this.index + 1}`,
      run: () => keep(view, this.index, first, second),
    });
    return choices([
      choice("Keep current", true, false),
      choice("Keep incoming", false, true),
      choice("Keep both", true, true),
    ]);
  }
}

function decorate(doc: Text): DecorationSet {
  const ranges = conflictsIn(doc).flatMap(({ start, firstEnd, divider, end }, index) => [
    Decoration.widget({ widget: new Buttons(index), block: true, side: -1 }).range(doc.line(start + 1).from),
    ...ownLines(doc, start, firstEnd, "first-side"),
    ...ownLines(doc, divider + 1, end + 1, "second-side"),
  ]);
  return Decoration.set(ranges, true);
}

export const conflictMarkers = StateField.define<DecorationSet>({
  create: ({ doc }) => decorate(doc),
  update(shown, { changes, newDoc }) {
    let matters = shown.size > 0 && !changes.empty;
    changes.iterChangedRanges((_from, _to, from, to) => {
      matters ||= /^[<=>]{7}/m.test(newDoc.sliceString(newDoc.lineAt(from).from, newDoc.lineAt(to).to));
    });
    return matters ? decorate(newDoc) : shown;
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function touchesConflict(state: EditorState, from: number, to: number): boolean {
  const next = state.field(conflictMarkers, false)?.iter(from);
  return Boolean(next?.value && next.from <= to);
}

export function revealConflict(view: EditorView) {
  const [first] = conflictsIn(view.state.doc);
  const anchor = first && view.state.doc.line(first.start + 1).from;
  if (anchor === undefined) return;
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
}
