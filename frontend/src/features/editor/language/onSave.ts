// What the settings have a language server do to a file before it is saved.
import { isolateHistory } from "@codemirror/commands";
import { getIndentUnit, indentUnit } from "@codemirror/language";
import type { EditorView } from "@codemirror/view";
import { explain, type TextChange } from "../../../api";
import { toast } from "../../../state/overlays";
import { isServed, useProblems } from "../../../state/problems";
import { useSettings } from "../../../state/settings";
import { checkoutOf } from "../owner";
import { askAbout, canAsk, filePath } from "./mirror";
import { toSpecs } from "./positions";

/** A save never waits longer for a server. */
const timeoutMs = 3000;

export function formatting({ state }: EditorView, path: string): Promise<TextChange[]> {
  const spaces = !state.facet(indentUnit).startsWith("\t");
  return checkoutOf({ state }).api.languageFormat(path, getIndentUnit(state), spaces);
}

async function importChanges(view: EditorView, path: string): Promise<TextChange[]> {
  const [edit, other] = await checkoutOf(view).api.languageOrganizeImports(path);
  return (!other && edit?.before === view.state.doc.toString() && edit.changes) || [];
}

/** It never fails, since the text must be saved in any case. */
export async function prepareToSave(view: EditorView) {
  const { organize_imports, format } = useSettings.getState().on_save;
  const steps = [organize_imports ? importChanges : [], format ? formatting : []].flat();
  const path = view.state.facet(filePath);
  const servers = useProblems.get(checkoutOf(view)).languages?.servers ?? [];
  const runs = servers.some(
    (server) => ["running", "starting"].includes(server.state) && isServed(path, { servers: [server] }),
  );
  if (steps.length === 0 || !canAsk(view) || !runs) return;
  const late = new Promise<"late">((resolve) => setTimeout(resolve, timeoutMs, "late"));
  for (const step of steps) {
    const changes = await Promise.race([askAbout(view, () => step(view, path)).catch((error) => ({ error })), late]);
    if (changes === "late")
      return void toast({ text: `The language server took too long, so ${path} was saved without formatting.` });
    if (!changes) return; // the user is typing
    if (Array.isArray(changes))
      view.dispatch({ changes: toSpecs(view.state.doc, changes), annotations: isolateHistory.of("full") });
    else if (!/ cannot (format code|offer code actions)\.$/.test(explain(changes.error)))
      return void toast({ text: `${path} was saved without formatting. ${explain(changes.error)}` });
  }
}
