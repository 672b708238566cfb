// Where the user is in a text.
import { ChangeSet, countColumn, type EditorState, Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Cursor } from "../../api";
import type { LineRange } from "../../state/tabs";
import { size } from "../../ui/format";
import type { Buffer, Status } from "./buffer";
import { edits } from "./changes";

/** Where a range lies in a text. One that counts the lines on disk is moved past the unsaved edits. */
export function locate(doc: Text, { start, end, columns, onDisk }: LineRange, disk?: string) {
  const counted = onDisk && disk !== undefined ? Text.of(disk.split("\n")) : doc;
  const unsaved = ChangeSet.of(counted === doc ? [] : edits(counted.toString(), doc.toString()), counted.length);
  const at = (number: number, column: number) => {
    const line = counted.line(Math.max(1, Math.min(number, counted.lines)));
    return Math.min(line.from + Math.max(column - 1, 0), line.to);
  };
  const anchor = unsaved.mapPos(at(start, columns?.[0] ?? 1), 1);
  return { anchor, head: Math.max(anchor, unsaved.mapPos(at(end, columns?.[1] ?? Infinity), -1)) };
}

export function reveal({ view, status, dirty }: Buffer, range: LineRange) {
  const { conflict, document } = status.getState();
  const selection = locate(view.state.doc, range, dirty ? (conflict ?? document).content : undefined);
  view.dispatch({ selection, effects: EditorView.scrollIntoView(selection.anchor, { y: "center" }) });
}

export function cursorOf(path: string, state: EditorState, maxSelection = Infinity): Cursor {
  const { from, to } = state.selection.main;
  return {
    path,
    start_line: state.doc.lineAt(from).number,
    end_line: state.doc.lineAt(Math.max(from, to - 1)).number,
    selection: state.sliceDoc(from, Math.min(to, from + maxSelection)),
  };
}

/** Counting characters as the user sees them is too slow for a minified line. */
const maxCountedColumn = 2000;

function describeSelection({ doc, selection }: EditorState): string {
  if (selection.ranges.length > 1) return `${selection.ranges.length} selections`;
  const { head, from, to } = selection.main;
  const line = doc.lineAt(head);
  const offset = head - line.from;
  const column = offset > maxCountedColumn ? offset : countColumn(line.text, 1, offset);
  return `Ln ${line.number}, Col ${column + 1}${to > from ? ` (${to - from} selected)` : ""}`;
}

/** What the status bar says of a file. */
export function detailsOf(state: EditorState, { document, plain }: Status): string[] {
  const { kind, style, encoding, ending, mixed, read_only } = document;
  if (kind !== "text") return ["Read-only", size(document.size)];
  return [
    read_only && "Read-only",
    plain && "Plain text",
    describeSelection(state),
    style && (style.tabs ? `Tabs: ${style.tab_width}` : `Spaces: ${style.width}`),
    encoding,
    mixed ? "Mixed line endings" : ending,
  ].filter((detail) => typeof detail === "string");
}
