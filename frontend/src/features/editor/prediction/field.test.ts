import { autocompletion, completionStatus } from "@codemirror/autocomplete";
import { history, undo } from "@codemirror/commands";
import { EditorState, type TransactionSpec } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { expect, test, vi } from "vitest";
import {
  acceptance,
  type Offer,
  offerField,
  present,
  setOffer,
  shownOffer,
  wordAcceptance,
  yieldsToIndent,
} from "./field";

vi.hoisted(() => vi.stubGlobal("navigator", { platform: "Linux" }));

function offered(marked: string, offer: Offer): EditorState {
  const start = { doc: marked.replace("‸", ""), selection: { anchor: marked.indexOf("‸") } };
  return EditorState.create({ ...start, extensions: [offerField, history()] }).update({ effects: setOffer.of(offer) })
    .state;
}

const after = (state: EditorState, change?: TransactionSpec) => state.update(change ?? {}).state;
const typed = (state: EditorState, text: string, userEvent = "input.type") =>
  after(state, { ...state.replaceSelection(text), userEvent });
const ghost = { from: 1, to: 1, insert: "oo(größe);" };

test("typing along keeps the rest, and anything else ends it", () => {
  const state = offered("f‸", ghost);
  expect(shownOffer(typed(state, "oo"))).toEqual({ from: 3, to: 3, insert: "(größe);" });
  expect(shownOffer(typed(state, "x"))).toBeUndefined();
  expect(shownOffer(typed(state, "o", "input.type.compose"))).toBeUndefined();
  expect(shownOffer(typed(state, ghost.insert))).toBeUndefined();
  expect(shownOffer(after(state, { selection: { anchor: 0 } }))).toBeUndefined();
  expect(shownOffer(after(state, { changes: { from: 0, insert: "from the disk" } }))).toBeUndefined();
});

test("a bracket that the editor closes is not doubled, word by word or at once", () => {
  const closed = { changes: { from: 3, insert: "()" }, selection: { anchor: 4 }, userEvent: "input.type" };
  let state = after(typed(offered("f‸", ghost), "oo"), closed);
  expect(after(state, acceptance(state.field(offerField) as Offer)).doc.toString()).toBe("foo(größe);");
  const steps = [];
  for (let offer = shownOffer(state); offer; offer = shownOffer(state)) {
    state = after(state, wordAcceptance(state, offer));
    steps.push(state.doc.toString());
  }
  expect(steps).toEqual(["foo(größe)", "foo(größe)", "foo(größe);"]);
});

test("one undo reverts an acceptance and nothing more", () => {
  let state = typed(offered("f‸", ghost), "o");
  state = after(state, acceptance(state.field(offerField) as Offer));
  undo({ state, dispatch: (undone) => (state = undone.state) });
  expect(state.doc.toString()).toBe("fo");
});

test("Tab stays with indentation, unless Tab has led there", () => {
  const below = { id: 1, from: 3, to: 6, insert: "new" };
  expect(shownOffer(offered("  ‸\nold", below))).toBeUndefined();
  expect(shownOffer(offered("  ‸\nold", { ...below, chained: true }))).toBeDefined();
  const indented = { from: 2, to: 2, insert: "  go()" };
  expect(yieldsToIndent(offered("  ‸", indented), indented)).toBe(true);
  expect(yieldsToIndent(offered("a,‸", indented), indented)).toBe(false);
});

test("a repeat ends the completion of the word just typed, and a model's suggestion does not", () => {
  const completionAfter = (offer: Offer) => {
    const extensions = [offerField, autocompletion({ override: [() => null] })];
    const view = {
      state: typed(EditorState.create({ extensions }), "f"),
      dispatch(change: TransactionSpec) {
        view.state = after(view.state, change);
      },
    };
    present(view as unknown as EditorView, offer, "");
    expect(shownOffer(view.state)).toEqual(offer);
    return completionStatus(view.state);
  };
  expect(completionAfter(ghost)).toBe("pending");
  expect(completionAfter({ ...ghost, id: 1 })).toBeNull();
});
