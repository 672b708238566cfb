import { EditorView } from "@codemirror/view";
import type { Locations, Position } from "../../../api";
import type { Checkout } from "../../../state/checkout";
import { focusOn } from "../../../state/layout";
import { showError, toast } from "../../../state/overlays";
import { awaitingTrust, showPlaces, showProblems, useProblems } from "../../../state/problems";
import { perCheckout } from "../../../state/stores";
import { openAt } from "../../../state/tabs";
import { count } from "../../../ui/format";
import { checkoutOf } from "../owner";
import { askAbout, filePath, mirror } from "./mirror";
import { positionAt } from "./positions";

const maxTrail = 50;
/** Where the user was before each jump. */
const trailOf = perCheckout((): { path: string; at: Position }[] => []);

/** Makes a request that the user asked for, and shows the trust prompt if the folder is not trusted. */
export async function askForUser<T>(view: EditorView, ask: (path: string) => Promise<T>): Promise<T | undefined> {
  try {
    return await askAbout(view, ask);
  } catch (error) {
    if (view.plugin(mirror)?.served && awaitingTrust(useProblems.get(checkoutOf(view)).languages).length > 0)
      showProblems(checkoutOf(view));
    else showError(error);
  }
}

async function find(
  view: EditorView,
  noun: string,
  search: (path: string, at: Position) => Promise<Locations>,
  jumps: boolean,
) {
  const { state } = view;
  const { head, from } = state.selection.main;
  const word = state.wordAt(head);
  const name = word ? state.sliceDoc(word.from, word.to) : "this";
  const found = await askForUser(view, (path) =>
    search(path, positionAt(state.doc, word ? Math.min(head, word.to - 1) : from)),
  );
  // A late answer must not move a user who has since gone elsewhere.
  if (!found || !view.dom.isConnected || view.state.selection.main.head !== head) return;
  const of = jumps ? "of" : "to";
  const [first] = found.list ?? [];
  if (!first) return toast({ text: `No ${noun} ${of} ${name} was found.` });
  const trail = trailOf(checkoutOf(view));
  if (trail.push({ path: state.facet(filePath), at: positionAt(state.doc, head) }) > maxTrail) trail.shift();
  if (!jumps || found.total > 1)
    return showPlaces(checkoutOf(view), `${count(found.total, noun)} ${of} ${name}`, found);
  jump(checkoutOf(view), first.path, first.range.start);
}

function jump(checkout: Checkout, path: string, { line, column }: Position) {
  openAt(checkout, path, line, column);
  focusOn("editor");
}

export const goToDefinition = (view: EditorView) =>
  find(view, "definition", checkoutOf(view).api.languageDefinition, true);
export const findReferences = (view: EditorView) =>
  find(view, "reference", checkoutOf(view).api.languageReferences, false);

export function goBack(checkout: Checkout) {
  const last = trailOf(checkout).pop();
  if (last) jump(checkout, last.path, last.at);
  else toast({ text: "There is no previous location to go back to." });
}

export const clickToDefinition = EditorView.domEventHandlers({
  mousedown(click, view) {
    const held =
      (navigator.platform.startsWith("Mac") ? click.metaKey : click.ctrlKey) && !click.altKey && !click.shiftKey;
    const offset = held && click.button === 0 && view.plugin(mirror)?.served ? view.posAtCoords(click) : null;
    if (offset === null) return false;
    view.dispatch({ selection: { anchor: offset } });
    view.focus();
    goToDefinition(view);
    return true;
  },
});
