// Every action of the window, for the keyboard, the palette and the native menus.

import { onMenuCommand } from "../../api";
import type { Checkout } from "../../state/checkout";
import { focusOn, useLayout } from "../../state/layout";
import { openDialog, openSettings, type SettingsPage, showError, useOverlays } from "../../state/overlays";
import { openPreview } from "../../state/preview";
import { closeFolder, quit, useSession } from "../../state/session";
import { setTheme } from "../../state/settings";
import { showReview } from "../../state/tabs";
import { holdsKeys } from "../../state/typeAhead";
import { isShortcut } from "../../ui/keys";
import { stepPane } from "../panes";
import { chatCommands } from "./chat";
import type { Command } from "./command";
import { editorCommands } from "./editor";
import { gitCommands } from "./git";
import { languageCommands } from "./language";
import { mcpCommands } from "./mcp";
import { predictionCommands } from "./prediction";
import { reviewCommands } from "./review";
import { searchCommands } from "./search";
import { searchIndexCommands } from "./searchIndex";
import { terminalCommands } from "./terminal";
import { windowCommands } from "./window";
import { worktreeCommands } from "./worktrees";

const settingsPages: [SettingsPage, string][] = [
  ["models", "Models"],
  ["approvals", "Approvals and trust"],
  ["rules", "Rules, commands and skills"],
  ["web", "Web search, images and the browser"],
  ["worktrees", "Worktrees"],
  ["tab", "Tab suggestions"],
  ["appearance", "Appearance"],
];

function showChanges(checkout: Checkout) {
  useLayout.setState({ sidebar: true, sidebarTab: "changes" });
  showReview(checkout);
}

// From the palette, it has to close first.
const stepping = (by: 1 | -1) => () => setTimeout(() => stepPane(by));

const toggle = (pane: "sidebar" | "chat") => () => useLayout.setState((layout) => ({ [pane]: !layout[pane] }));

export const commands: Command[] = [
  ...chatCommands,
  ...reviewCommands,
  ...terminalCommands,
  { id: "next-pane", title: "View: Focus the next pane", shortcut: "F6", run: stepping(1) },
  { id: "previous-pane", title: "View: Focus the previous pane", shortcut: "Shift+F6", run: stepping(-1) },
  {
    id: "show-agents",
    title: "View: Agents",
    run: () => useLayout.setState({ sidebar: true, sidebarTab: "agents" }),
  },
  { id: "show-changes", title: "View: Changes", run: showChanges },
  { id: "show-preview", title: "View: Preview the running app", run: (checkout) => openPreview(checkout) },
  { id: "dismiss-notices", title: "View: Dismiss notifications", run: () => useOverlays.setState({ toasts: [] }) },
  {
    id: "toggle-sidebar",
    title: "View: Toggle sidebar",
    shortcut: "Mod+B",
    run: toggle("sidebar"),
    yieldsToShell: true,
  },
  { id: "toggle-chat", title: "View: Toggle chat", shortcut: "Mod+Alt+B", run: toggle("chat") },
  { id: "show-files", title: "View: Files", shortcut: "Mod+Shift+E", run: () => focusOn("files") },
  { id: "commands", title: "View: Commands", shortcut: "Mod+Shift+P", run: () => openDialog("commands") },
  { id: "theme-system", title: "Theme: Follow the system", run: () => setTheme("system"), anywhere: true },
  { id: "theme-dark", title: "Theme: Dark", run: () => setTheme("dark"), anywhere: true },
  { id: "theme-light", title: "Theme: Light", run: () => setTheme("light"), anywhere: true },
  { id: "go-to-file", title: "File: Go to file", shortcut: "Mod+P", run: () => openDialog("files") },
  { id: "close-folder", title: "File: Close folder", run: closeFolder },
  ...editorCommands,
  ...languageCommands,
  ...predictionCommands,
  ...searchCommands,
  ...searchIndexCommands,
  ...mcpCommands,
  ...gitCommands,
  ...worktreeCommands,
  ...windowCommands,
  { id: "settings", title: "Settings", shortcut: "Mod+,", run: () => openDialog("settings"), anywhere: true },
  ...settingsPages.map(([page, title]) => ({
    id: `${page}-settings`,
    title: `Settings: ${title}`,
    run: () => openSettings(page),
    anywhere: true,
  })),
  { id: "quit", title: "Quit", shortcut: "Mod+Q", run: quit, anywhere: true },
];

export async function runCommand(id: string) {
  // The folder is being left.
  if (document.body.inert) return;
  const command = commands.find((other) => other.id === id);
  const { checkout } = useSession.getState();
  try {
    if (command?.anywhere || checkout.path) await command?.run(checkout);
    else showError("Open a folder first.");
  } catch (error) {
    showError(error);
  }
}

export function listenForCommands() {
  onMenuCommand(runCommand);
  const onKey = (press: KeyboardEvent) => {
    const command = commands.find(
      ({ shortcut, when }) =>
        shortcut && isShortcut(press, shortcut) && (when?.(useSession.getState().checkout) ?? true),
    );
    const inShell =
      press.ctrlKey && (holdsKeys() || (press.target instanceof Element && press.target.closest(".xterm")));
    if (!command || (inShell && command.yieldsToShell) || useOverlays.getState().question) return;
    press.preventDefault();
    press.stopPropagation();
    runCommand(command.id);
  };
  window.addEventListener("keydown", onKey, { capture: true });
}
