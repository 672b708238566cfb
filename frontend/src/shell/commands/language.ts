import { activeEditor, editorHasFocus } from "../../features/editor/active";
import type { actions } from "../../features/editor/language/actions";
import type { Checkout } from "../../state/checkout";
import { useLayout } from "../../state/layout";
import { openDialog, openSettings } from "../../state/overlays";
import { fixInChat, isServed, showProblems, useProblems } from "../../state/problems";
import { type Command, viewTakesKeys } from "./command";

const loadActions = () => import("../../features/editor/language/actions");

function inEditor(id: string, title: string, action: keyof typeof actions, shortcut?: string): Command {
  const run = async () => {
    const { actions } = await loadActions();
    const view = activeEditor()?.view;
    if (!view) throw new Error("open a source file first");
    view.focus();
    await actions[action](view);
  };
  return { id, title: `Code: ${title}`, shortcut, run, when: editorHasFocus };
}

function renameSymbol(checkout: Checkout) {
  const editor = activeEditor();
  const { languages } = useProblems.get(checkout);
  if (!editor || !isServed(editor.path, languages)) throw new Error("open a file that has a language server first");
  const { state } = editor.view;
  if (state.readOnly) throw new Error("this file is read-only");
  if (!state.wordAt(state.selection.main.from)) throw new Error("put the cursor on a name first");
  editor.view.focus();
  if (languages?.trusted) openDialog("rename-symbol");
  else showProblems(checkout);
}

function showOutline() {
  if (!activeEditor()) throw new Error("open a source file first");
  useLayout.setState({ sidebar: true, sidebarTab: "files", outline: true });
}

export const languageCommands: Command[] = [
  inEditor("quick-fix", "Quick fix or refactor", "quickFix", "Mod+."),
  { id: "rename-symbol", title: "Code: Rename symbol", shortcut: "F2", run: renameSymbol, when: editorHasFocus },
  inEditor("organize-imports", "Organise imports", "organizeImports", "Shift+Alt+O"),
  inEditor("show-signature", "Show signature help", "showSignature", "Mod+Shift+Space"),
  {
    id: "file-symbols",
    title: "Code: Go to symbol in the file",
    shortcut: "Mod+Shift+O",
    run: () => openDialog("file-symbols"),
  },
  {
    id: "symbols",
    title: "Code: Go to symbol in the workspace",
    shortcut: "Mod+T",
    run: () => openDialog("symbols"),
    yieldsToShell: true,
  },
  { id: "show-outline", title: "View: Outline", run: showOutline },
  inEditor("go-to-definition", "Go to definition", "goToDefinition", "F12"),
  inEditor("find-references", "Find references", "findReferences", "Shift+F12"),
  inEditor("format", "Format the file", "format", "Shift+Alt+F"),
  { ...inEditor("suggest", "Suggest completions", "suggest", "Ctrl+Space"), when: viewTakesKeys },
  inEditor("show-hover", "Show hover", "showHover"),
  inEditor("next-problem", "Next problem", "nextProblem", "F8"),
  inEditor("previous-problem", "Previous problem", "previousProblem", "Shift+F8"),
  {
    id: "go-back",
    title: "Code: Go back from a definition",
    shortcut: "Ctrl+Alt+-",
    run: async (checkout) => (await loadActions()).goBack(checkout),
  },
  { id: "show-problems", title: "View: Problems", shortcut: "Mod+Shift+M", run: showProblems },
  {
    id: "fix-problems",
    title: "Problems: Fix all in chat",
    run: (checkout) => fixInChat(checkout, useProblems.get(checkout).problems?.list ?? []),
  },
  { id: "language-servers", title: "Languages: Show the servers", run: () => openSettings("languages") },
  {
    id: "restart-languages",
    title: "Languages: Restart the servers",
    run: (checkout) => checkout.api.languageRestart(""),
  },
];
