// Asks for a suggestion after each of the user's edits, and has the keys that act on one.
import "./prediction.css";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { SuggestedEdit } from "../../../api";
import { focusOn } from "../../../state/layout";
import { suggestsIn, usePrediction } from "../../../state/prediction";
import { useSettings } from "../../../state/settings";
import { perCheckout } from "../../../state/stores";
import { openAt, recentFiles } from "../../../state/tabs";
import { afterDocuments } from "../../../state/unsaved";
import { filePath } from "../language/mirror";
import { offsetOf, positionAt } from "../language/positions";
import { openText } from "../openText";
import { checkoutOf } from "../owner";
import {
  acceptance,
  cursorOf,
  isHere,
  offerField,
  present,
  setOffer,
  shownOffer,
  wordAcceptance,
  yieldsToIndent,
} from "./field";
import { hintOf, offerMarks } from "./marks";

/** A suggestion in another file that Tab jumped to, held until that file's editor has the focus. */
const carried = perCheckout<{ suggestion?: SuggestedEdit }>(() => ({}));

function offer(view: EditorView, suggestion: SuggestedEdit, chained: boolean) {
  const { state } = view;
  const { id, old, text: insert, path } = suggestion;
  const here = path === state.facet(filePath);
  const from = here ? offsetOf(state.doc, suggestion) : cursorOf(state);
  if (here && state.sliceDoc(from, from + old.length) !== old) return;
  const made = here
    ? { id, chained, from, to: from + old.length, insert }
    : { id, chained, from, to: from, insert: "", elsewhere: suggestion };
  present(view, made, `Suggestion: ${insert}. Press Tab ${hintOf(state, made)}.`);
}

class Asker {
  private request?: AbortController;
  private readonly unsubscribe: (() => void)[];

  constructor(private readonly view: EditorView) {
    const withdraw = () => {
      if (suggestsIn(view.state.facet(filePath))) return;
      this.cancel();
      if (view.state.field(offerField, false)) view.dispatch({ effects: setOffer.of(undefined) });
    };
    this.unsubscribe = [usePrediction.subscribe(withdraw), useSettings.subscribe(withdraw)];
  }

  update({ docChanged, state, startState, transactions }: ViewUpdate) {
    if (docChanged || !state.selection.eq(startState.selection)) this.cancel();
    const was = (event: string) => transactions.some((transaction) => transaction.isUserEvent(event));
    if (docChanged && (was("input") || was("delete"))) this.ask(was("input.suggestion"));
    // What several cursors have typed is a repeat, which can be shown once only one is left.
    else if (state.selection.ranges.length < startState.selection.ranges.length) this.ask(false);
  }

  destroy() {
    this.cancel();
    for (const stop of this.unsubscribe) stop();
  }

  cancel() {
    this.request?.abort();
    this.request = undefined;
  }

  ask(chained: boolean) {
    this.cancel();
    const request = new AbortController();
    this.request = request;
    const attempt = () => this.predict(request.signal, chained);
    // The same text gets a new revision when a language server starts to follow it, which may overtake the first attempt.
    attempt()
      .catch(attempt)
      .catch(() => undefined);
  }

  private async predict(signal: AbortSignal, chained: boolean) {
    const { view } = this;
    await undefined; // the buffer receives the edit after this plugin does
    const { state } = view;
    const [checkout, path, text] = [checkoutOf(view), state.facet(filePath), state.facet(openText)];
    if (!text || signal.aborted || view.composing || state.field(offerField) || !suggestsIn(path)) return;
    if (state.selection.ranges.length > 1) return;
    text.flush();
    const place = {
      path,
      revision: text.revision,
      ...positionAt(state.doc, cursorOf(state)),
      open: recentFiles(checkout),
    };
    const { suggestion, asked, problem } = await afterDocuments(checkout, signal).predict(place);
    if (signal.aborted) return;
    this.request = undefined;
    if (asked && problem !== usePrediction.getState().problem) usePrediction.setState({ problem });
    if (suggestion && !view.composing) offer(view, suggestion, chained);
  }
}

const asker = ViewPlugin.fromClass(Asker, {
  eventObservers: {
    blur() {
      this.cancel();
    },
    compositionend() {
      setTimeout(() => this.ask(false));
    },
    focus(_, view) {
      const own = carried(checkoutOf(view));
      const { suggestion } = own;
      if (suggestion?.path !== view.state.facet(filePath)) return;
      own.suggestion = undefined;
      setTimeout(() => offer(view, suggestion, true)); // once the cursor has been put there
    },
  },
});

function tab(view: EditorView): boolean {
  const { state } = view;
  const shown = shownOffer(state);
  if (!shown || yieldsToIndent(state, shown)) return false;
  if (shown.elsewhere) {
    const { path, line, column } = shown.elsewhere;
    view.dispatch({ effects: setOffer.of(undefined) });
    carried(checkoutOf(view)).suggestion = shown.elsewhere;
    openAt(checkoutOf(view), path, line, column);
    focusOn("editor");
  } else if (isHere(state, shown)) view.dispatch(acceptance(shown));
  else {
    const reveal = EditorView.scrollIntoView(shown.from, { y: "nearest", yMargin: 100 });
    view.dispatch({ selection: { anchor: shown.from }, effects: [setOffer.of({ ...shown, chained: true }), reveal] });
  }
  return true;
}

function acceptWord(view: EditorView): boolean {
  const shown = shownOffer(view.state);
  const word = shown && wordAcceptance(view.state, shown);
  if (word) view.dispatch(word);
  return Boolean(word);
}

function dismiss(view: EditorView): boolean {
  const shown = shownOffer(view.state);
  view.plugin(asker)?.cancel();
  if (shown) view.dispatch({ effects: setOffer.of(undefined) });
  if (shown?.id) checkoutOf(view).api.dismissSuggestion(shown.id);
  return Boolean(shown);
}

export const prediction: Extension = [
  offerField,
  offerMarks,
  asker,
  Prec.highest(
    keymap.of([
      { key: "Tab", run: tab },
      { key: "Mod-ArrowRight", run: acceptWord },
      { key: "Escape", run: dismiss },
    ]),
  ),
];
