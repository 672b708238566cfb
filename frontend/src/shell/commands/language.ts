import { activeEditor, editorHasFocus } from "../../features/editor/active";
import type { actions } from "../../features/editor/language/actions";
import { openSettings } from "../../state/overlays";
import { fixInChat, showProblems, useProblems } from "../../state/problems";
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

export const languageCommands: Command[] = [
  inEditor("go-to-definition", "Go to definition", "goToDefinition", "F12"),
  inEditor("find-references", "Find references", "findReferences", "Shift+F12"),
  inEditor("format", "Format the file", "format", "Shift+Alt+F"),
  { ...inEditor("suggest", "Suggest completions", "suggest", "Ctrl+Space"), when: viewTakesKeys },
  inEditor("show-hover", "Describe what is at the cursor", "showHover"),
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
