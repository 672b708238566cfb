// Quick fixes, refactorings and renames.
import type { EditorView } from "@codemirror/view";
import { createRoot } from "react-dom/client";
import type { CodeAction, FileEdit, TextRange } from "../../../api";
import { showError, toast } from "../../../state/overlays";
import { type MenuItem, OpenMenu } from "../../../ui/Menu";
import { checkoutOf } from "../owner";
import { applyEdits, shareUnsaved } from "./fileEdits";
import { askAbout } from "./mirror";
import { askForUser } from "./navigation";
import { positionAt } from "./positions";

export { applyEdits };

const changedMeanwhile = "the text has changed, so the action was not applied. Try again";

function requireWritable({ state }: EditorView) {
  if (state.readOnly) throw new Error("this file is read-only");
}

async function editsFor(view: EditorView, ask: (path: string) => Promise<FileEdit[]>): Promise<FileEdit[]> {
  await shareUnsaved(checkoutOf(view));
  const edits = await askAbout(view, ask);
  if (!edits) throw new Error(changedMeanwhile);
  return edits;
}

function showMenu(view: EditorView, groups: MenuItem[][]) {
  const { left, top, bottom } = view.coordsAtPos(view.state.selection.main.head) ?? view.dom.getBoundingClientRect();
  const root = createRoot(document.createElement("div"));
  const opening = { at: new DOMRect(left, top, 0, Math.min(bottom - top, 40)), byKey: true, owner: view.contentDOM };
  root.render(<OpenMenu menu={{ label: "Code actions", groups }} opening={opening} onClose={() => root.unmount()} />);
}

export async function quickFix(view: EditorView) {
  requireWritable(view);
  const { api } = checkoutOf(view);
  const { doc, selection } = view.state;
  const range: TextRange = { start: positionAt(doc, selection.main.from), end: positionAt(doc, selection.main.to) };
  const actions = await askForUser(view, (path) => api.languageCodeActions(path, range));
  // A late menu must not take the focus from a user who has moved on.
  if (!actions || !view.hasFocus || !view.state.selection.eq(selection)) return;
  if (actions.length === 0) return toast({ text: "No code action is available here." });
  async function run(action: CodeAction) {
    if (view.state.doc !== doc) throw new Error(changedMeanwhile);
    await applyEdits(
      view,
      action.title,
      await editsFor(view, (path) => api.languageCodeActionEdits(path, range, action)),
    );
  }
  const groupOf = ({ kind }: CodeAction) => kind.split(".")[0] || "quickfix";
  const groups = [...new Set(actions.map(groupOf))].map((name) => actions.filter((action) => groupOf(action) === name));
  const toItem = (action: CodeAction) => ({ label: action.title, run: () => run(action).catch(showError) });
  showMenu(
    view,
    groups.map((group) => group.map(toItem)),
  );
}

export async function organizeImports(view: EditorView) {
  requireWritable(view);
  const edits = await askForUser(view, (path) => checkoutOf(view).api.languageOrganizeImports(path));
  if (edits) await applyEdits(view, "Organise imports", edits);
}

export function renameEdits(view: EditorView, offset: number, name: string): Promise<FileEdit[]> {
  requireWritable(view);
  return editsFor(view, (path) => checkoutOf(view).api.languageRename(path, positionAt(view.state.doc, offset), name));
}
