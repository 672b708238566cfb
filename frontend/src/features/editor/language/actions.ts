// What the palette and the keys can do in the editor on screen.
import { startCompletion } from "@codemirror/autocomplete";
import { nextDiagnostic, previousDiagnostic } from "@codemirror/lint";
import { activateHover, type EditorView } from "@codemirror/view";
import { toast } from "../../../state/overlays";
import { askForUser, findReferences, goToDefinition } from "./navigation";
import { formatting } from "./onSave";
import { toSpecs } from "./positions";
import { organizeImports, quickFix } from "./refactor";
import { showSignature } from "./signature";

export { goBack } from "./navigation";

async function format(view: EditorView) {
  const { state } = view;
  if (state.readOnly) throw new Error("this file is read-only");
  const changes = await askForUser(view, (path) => formatting(view, path));
  if (changes?.length) view.dispatch({ changes: toSpecs(state.doc, changes), userEvent: "format" });
  else if (changes) toast({ text: "The file is already formatted." });
}

function step(move: (view: EditorView) => boolean) {
  return (view: EditorView) => move(view) || toast({ text: "There are no more problems in this file." });
}

export const actions = {
  goToDefinition,
  findReferences,
  format,
  quickFix,
  organizeImports,
  showSignature: async (view: EditorView) =>
    (await showSignature(view)) || toast({ text: "No signature help is available here." }),
  suggest: startCompletion,
  showHover: (view: EditorView) =>
    activateHover(view, view.state.selection.main.head, 1, {
      until: ({ docChanged, selection }) => docChanged || !!selection,
    }),
  nextProblem: step(nextDiagnostic),
  previousProblem: step(previousDiagnostic),
};
