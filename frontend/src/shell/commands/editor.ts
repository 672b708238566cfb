import type { Action } from "../../features/editor/actions";
import { activeEditor, editorHasFocus, loadBuffers } from "../../features/editor/active";
import { useChats } from "../../state/chats";
import type { Checkout } from "../../state/checkout";
import { addUploads } from "../../state/drafts";
import { useGit } from "../../state/git";
import { focusOn } from "../../state/layout";
import { useOverlays } from "../../state/overlays";
import { closePreview } from "../../state/preview";
import { closeSide, type Side, splitEditor } from "../../state/split";
import {
  closeFile,
  closeGitDiff,
  closeInspector,
  hasPreview,
  isInspecting,
  isPreviewing,
  isShowingApp,
  isShowingGit,
  reopenTab,
  setPreviewing,
  stepTab,
  useTabs,
} from "../../state/tabs";
import { enterPane } from "../panes";
import { type Command, viewTakesKeys } from "./command";

function closeTab(checkout: Checkout) {
  const tabs = useTabs.get(checkout);
  if (tabs.split && tabs.split.other === tabs.active) closeSide(checkout, tabs.split.focused);
  else if (tabs.active) closeFile(checkout, tabs.active);
  else if (isInspecting(tabs)) closeInspector(checkout);
  else if (isShowingApp(tabs)) closePreview(checkout);
  else if (isShowingGit(tabs)) closeGitDiff(checkout);
}

function enterSide(checkout: Checkout, side: Side) {
  const within = `[data-side=${side}] .stage :is(.cm-content, [tabindex="0"], button:enabled)`;
  if (useTabs.get(checkout).split) document.querySelector<HTMLElement>(within)?.focus({ preventScroll: true });
  else if (side === "right") splitEditor(checkout);
  else enterPane("middle");
}

function toggleBlame(checkout: Checkout) {
  const { blame } = useTabs.get(checkout);
  if (!blame && !(activeEditor() && useGit.get(checkout).status?.repository))
    throw new Error("open a text file in a git repository first");
  useTabs.set(checkout, { blame: !blame });
}

function closeTabs(checkout: Checkout, keepActive: boolean) {
  const { files, active } = useTabs.get(checkout);
  closeFile(checkout, ...files.filter((file) => !keepActive || file !== active));
}

async function writeMessage(checkout: Checkout) {
  const cursor = editorHasFocus() ? activeEditor()?.cursor() : undefined;
  const chat = useChats.get(checkout).active;
  focusOn("composer");
  if (cursor?.selection) addUploads(checkout, chat, [await checkout.api.attachSelection(cursor)]);
}

async function saveFiles(checkout: Checkout, paths: string[]) {
  await (await loadBuffers()).saveFiles(checkout, paths);
}

function togglePreview(checkout: Checkout) {
  const tabs = useTabs.get(checkout);
  if (!tabs.active || !hasPreview(tabs.active)) throw new Error("open a Markdown or an SVG file first");
  setPreviewing(checkout, tabs.active, !isPreviewing(tabs, tabs.active));
  focusOn("editor");
}

/** A terminal, a text field outside the editor and a dialog have their own uses for keys. */
function keysAreFree(): boolean {
  const { dialog } = useOverlays.getState();
  return !dialog && (editorHasFocus() || !document.activeElement?.matches("input, textarea"));
}

const textOnScreen = () => activeEditor() !== undefined && keysAreFree();

function inEditor(id: Action, title: string, shortcut?: string, when = textOnScreen): Command {
  const run = () => {
    const editor = activeEditor();
    if (!editor) throw new Error("open a text file first");
    return editor.run(id);
  };
  return { id, title, shortcut, when, run };
}

export const editorCommands: Command[] = [
  {
    id: "focus-chat",
    title: "Chat: Focus the message box and add the selection",
    shortcut: "Mod+L",
    run: writeMessage,
    yieldsToShell: true,
  },
  {
    id: "save",
    title: "File: Save",
    shortcut: "Mod+S",
    run: (checkout) => saveFiles(checkout, [useTabs.get(checkout).active ?? []].flat()),
    yieldsToShell: true,
  },
  {
    id: "save-all",
    title: "File: Save all",
    shortcut: "Mod+Alt+S",
    run: (checkout) => saveFiles(checkout, useTabs.get(checkout).unsaved),
  },
  inEditor("save-as-utf8", "File: Save as UTF-8"),
  inEditor("revert", "File: Revert file"),
  inEditor("keep-mine", "File: Conflict: Keep mine"),
  inEditor("take-theirs", "File: Conflict: Use disk version"),
  inEditor("see-both", "File: Conflict: Show both"),
  { id: "close-tab", title: "File: Close tab", shortcut: "Mod+W", run: closeTab, yieldsToShell: true },
  { id: "close-other-tabs", title: "File: Close other tabs", run: (checkout) => closeTabs(checkout, true) },
  { id: "close-all-tabs", title: "File: Close all tabs", run: (checkout) => closeTabs(checkout, false) },
  { id: "reopen-tab", title: "File: Reopen closed tab", shortcut: "Mod+Shift+T", run: reopenTab },
  { id: "next-tab", title: "View: Next tab", shortcut: "Ctrl+PageDown", run: (checkout) => stepTab(checkout, 1) },
  {
    id: "previous-tab",
    title: "View: Previous tab",
    shortcut: "Ctrl+PageUp",
    run: (checkout) => stepTab(checkout, -1),
  },
  {
    id: "focus-editor",
    title: "View: Editor",
    shortcut: "Mod+1",
    run: (checkout) => enterSide(checkout, "left"),
  },
  {
    id: "focus-right",
    title: "View: Focus the right editor",
    shortcut: "Mod+2",
    run: (checkout) => enterSide(checkout, "right"),
  },
  {
    id: "split-editor",
    title: "View: Split the editor",
    shortcut: "Mod+\\",
    run: (checkout) => splitEditor(checkout),
    yieldsToShell: true,
  },
  { id: "toggle-blame", title: "Git: Toggle blame", run: toggleBlame },
  {
    id: "toggle-preview",
    title: "View: Toggle preview",
    shortcut: "Mod+Shift+V",
    run: togglePreview,
    when: (checkout) => hasPreview(useTabs.get(checkout).active ?? "") && keysAreFree(),
  },
  {
    id: "toggle-wrap",
    title: "View: Toggle word wrap",
    shortcut: "Alt+Z",
    run: (checkout) => useTabs.set(checkout, ({ wrap }) => ({ wrap: !wrap })),
    when: textOnScreen,
  },
  inEditor("inline-edit", "Editor: Edit with a model", "Mod+K"),
  inEditor("find", "Editor: Find", "Mod+F"),
  inEditor("replace", "Editor: Replace", "Mod+H"),
  inEditor("find-next", "Editor: Find next", "F3"),
  inEditor("find-previous", "Editor: Find previous", "Shift+F3"),
  inEditor("go-to-line", "Editor: Go to line", "Ctrl+G"),
  inEditor("accept-hunk", "Editor: Accept the change at the cursor", "Mod+Alt+Y"),
  inEditor("reject-hunk", "Editor: Reject the change at the cursor", "Mod+Alt+N"),
  inEditor("next-change", "Editor: Next change", "Alt+F5"),
  inEditor("previous-change", "Editor: Previous change", "Shift+Alt+F5"),
  inEditor("undo", "Editor: Undo", "Mod+Z", viewTakesKeys),
  inEditor("redo", "Editor: Redo", "Mod+Shift+Z", viewTakesKeys),
  inEditor("toggle-comment", "Editor: Toggle comment", "Mod+/", viewTakesKeys),
  inEditor("select-next", "Editor: Add the next match to the selection", "Mod+D", viewTakesKeys),
  inEditor("select-matches", "Editor: Select all matches", "Mod+Shift+L", viewTakesKeys),
  inEditor("cursor-above", "Editor: Add a cursor above", "Mod+Alt+↑", viewTakesKeys),
  inEditor("cursor-below", "Editor: Add a cursor below", "Mod+Alt+↓", viewTakesKeys),
  inEditor("line-up", "Editor: Move line up", "Alt+↑", viewTakesKeys),
  inEditor("line-down", "Editor: Move line down", "Alt+↓", viewTakesKeys),
  inEditor("copy-line", "Editor: Copy line down", "Shift+Alt+↓", viewTakesKeys),
  inEditor("delete-line", "Editor: Delete line", "Mod+Shift+K", viewTakesKeys),
  inEditor("matching-bracket", "Editor: Go to the matching bracket", "Mod+Shift+\\", viewTakesKeys),
  inEditor("fold", "Editor: Fold", "Mod+Shift+[", viewTakesKeys),
  inEditor("unfold", "Editor: Unfold", "Mod+Shift+]", viewTakesKeys),
  inEditor("fold-all", "Editor: Fold all", "Ctrl+Alt+[", viewTakesKeys),
  inEditor("unfold-all", "Editor: Unfold all", "Ctrl+Alt+]", viewTakesKeys),
];
