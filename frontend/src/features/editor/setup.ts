// The extensions of an editor.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentLess, indentMore, redo } from "@codemirror/commands";
import {
  bracketMatching,
  foldGutter,
  foldKeymap,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import {
  closeSearchPanel,
  highlightSelectionMatches,
  search,
  selectNextOccurrence,
  selectSelectionMatches,
} from "@codemirror/search";
import { countColumn, EditorSelection, EditorState, type Extension, type Text } from "@codemirror/state";
import {
  drawSelection,
  dropCursor,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  rectangularSelection,
} from "@codemirror/view";
import type { Document } from "../../api";
import { highlighter } from "../../ui/syntax";
import { blameGutter } from "./blame";
import { conflictMarkers } from "./conflictMarkers";
import { gitGutter } from "./gitGutter";
import { pendingHunks } from "./hunks";
import { inlineEditing } from "./inline/session";
import { prediction } from "./prediction";

const maxRichLength = 4_000_000;
const maxRichLine = 20_000;

/** Whether parsing this text, or sending it to a language server, could slow down typing. */
export function isTooHeavy(text: Text): boolean {
  if (text.length > maxRichLength) return true;
  for (const line of text.iterLines()) if (line.length > maxRichLine) return true;
  return false;
}

/** A right click outside the selection moves the cursor, so that the menu acts where the click was. */
const cursorToRightClick = EditorView.domEventHandlers({
  contextmenu(click, view) {
    const at = click.button === 2 || click.ctrlKey ? view.posAtCoords(click) : null;
    if (at === null || view.state.selection.ranges.some(({ from, to }) => from <= at && at <= to)) return;
    view.dispatch({ selection: { anchor: at } });
  },
});

/** Indents selected lines. At a cursor it goes to the next tab stop. */
function tab(view: EditorView): boolean {
  const { state } = view;
  if (state.readOnly || state.selection.ranges.some((range) => !range.empty)) return indentMore(view);
  const unit = state.facet(indentUnit);
  const change = state.changeByRange(({ from }) => {
    const column = countColumn(state.sliceDoc(state.doc.lineAt(from).from, from), state.tabSize);
    const insert = unit.slice(column % unit.length);
    return { changes: { from, insert }, range: EditorSelection.cursor(from + insert.length) };
  });
  view.dispatch(change, { scrollIntoView: true, userEvent: "input" });
  return true;
}

/** With the focus, WebKit puts its caret at the start of the text, and CodeMirror undoes that only within 200 ms. */
function restoreCaret(view: EditorView) {
  const { anchor, head } = view.state.selection.main;
  const [from, to] = [view.domAtPos(anchor), view.domAtPos(head)];
  getSelection()?.setBaseAndExtent(from.node, from.offset, to.node, to.offset);
}

export function foldMarker(open: boolean): HTMLElement {
  return Object.assign(document.createElement("span"), { className: `fold-marker ${open ? "open" : ""}` });
}

export const basics: Extension = [
  // A lone "\r" is part of its line, as it is for the engine.
  EditorState.lineSeparator.of("\n"),
  EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, "\n")),
  EditorState.allowMultipleSelections.of(true),
  EditorView.clickAddsSelectionRange.of((click) => click.altKey && !click.shiftKey),
  rectangularSelection({ eventFilter: (click) => click.altKey && click.shiftKey }),
  EditorView.scrollMargins.of(() => ({ top: 20, bottom: 40 })),
  EditorView.domEventObservers({ focus: (_, view) => restoreCaret(view) }),
  history({ minDepth: 1000 }),
  drawSelection({ cursorBlinkRate: 0 }),
  dropCursor(),
  highlightSpecialChars(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  // FindBar is the panel. CodeMirror only marks matches while one of its own is open.
  search({
    createPanel: () => ({ dom: document.createElement("div") }),
    scrollToMatch: (range) => EditorView.scrollIntoView(range, { y: "nearest", yMargin: 100 }),
  }),
  inlineEditing,
  pendingHunks,
  cursorToRightClick,
  keymap.of([
    { key: "Escape", run: closeSearchPanel },
    { key: "Tab", run: tab, shift: indentLess },
    { key: "Mod-Shift-z", run: redo, preventDefault: true },
    { key: "Mod-d", run: selectNextOccurrence, preventDefault: true },
    { key: "Mod-Shift-l", run: selectSelectionMatches },
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
    ...foldKeymap,
  ]),
];

export function gutters({ kind }: Document): Extension {
  return kind === "binary" ? [] : [blameGutter, lineNumbers(), gitGutter];
}

/** For text that is not too heavy. */
export const editingAids: Extension = [
  syntaxHighlighting(highlighter),
  foldGutter({ markerDOM: foldMarker }),
  bracketMatching(),
  closeBrackets(),
  indentOnInput(),
  highlightSelectionMatches({ minSelectionLength: 2 }),
  conflictMarkers,
  prediction,
];

export function styled(path: string, { kind, read_only, style }: Document, wrap: boolean): Extension {
  return [
    EditorView.contentAttributes.of({ "aria-label": path, tabindex: "0" }),
    EditorState.readOnly.of(kind !== "text" || read_only === true),
    style ? [EditorState.tabSize.of(style.tab_width), indentUnit.of(style.tabs ? "\t" : " ".repeat(style.width))] : [],
    wrap && kind !== "binary" ? EditorView.lineWrapping : [],
  ];
}
