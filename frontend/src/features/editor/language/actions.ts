// What the palette and the keys can do in the editor on screen.
import { startCompletion } from "@codemirror/autocomplete";
import { getIndentUnit, indentUnit } from "@codemirror/language";
import { nextDiagnostic, previousDiagnostic } from "@codemirror/lint";
import { activateHover, type EditorView } from "@codemirror/view";
import { toast } from "../../../state/overlays";
import { checkoutOf } from "../owner";
import { askAloud, findReferences, goToDefinition } from "./navigation";
import { toSpecs } from "./positions";

export { goBack } from "./navigation";

async function format(view: EditorView) {
  const { state } = view;
  if (state.readOnly) throw new Error("this file is read-only");
  const spaces = !state.facet(indentUnit).startsWith("\t");
  const changes = await askAloud(view, (path) =>
    checkoutOf(view).api.languageFormat(path, getIndentUnit(state), spaces),
  );
  if (changes?.length) view.dispatch({ changes: toSpecs(state.doc, changes), userEvent: "format" });
  else if (changes) toast({ text: "The formatter has nothing to change." });
}

function step(move: (view: EditorView) => boolean) {
  return (view: EditorView) => move(view) || toast({ text: "This file has no other problem." });
}

export const actions = {
  goToDefinition,
  findReferences,
  format,
  suggest: startCompletion,
  showHover: (view: EditorView) =>
    activateHover(view, view.state.selection.main.head, 1, {
      until: ({ docChanged, selection }) => docChanged || !!selection,
    }),
  nextProblem: step(nextDiagnostic),
  previousProblem: step(previousDiagnostic),
};
