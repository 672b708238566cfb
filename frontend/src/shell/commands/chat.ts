import { levels } from "../../features/approvals/levels";
import { setPicking } from "../../state/chatModel";
import {
  activeChat,
  compactChat,
  deleteChat,
  exportChat,
  newChat,
  openChat,
  stopTurn,
  useChats,
} from "../../state/chats";
import type { Checkout } from "../../state/checkout";
import { useLayout } from "../../state/layout";
import { openDialog } from "../../state/overlays";
import { setApprove } from "../../state/settings";
import { modes, nextMode, setMode } from "../../state/steering";
import { showInspector } from "../../state/tabs";
import type { Command } from "./command";

function startedChat(checkout: Checkout) {
  const chat = activeChat(useChats.get(checkout));
  if (!chat) throw new Error("this chat has no messages yet");
  return chat;
}

function renameChat(checkout: Checkout) {
  openChat(checkout, startedChat(checkout).id);
  openDialog("rename");
}

function pickModel(checkout: Checkout) {
  useLayout.setState({ chat: true });
  setPicking(checkout, true);
}

/** Elsewhere the mode would change unnoticed, and in an editor this key means Quick Fix. */
const chatHasFocus = () => Boolean(document.activeElement?.closest(".chat-side"));

export const chatCommands: Command[] = [
  { id: "new-chat", title: "Chat: New chat", shortcut: "Mod+N", run: newChat, yieldsToShell: true },
  { id: "history", title: "Chat: History", run: () => openDialog("history") },
  { id: "rename-chat", title: "Chat: Rename", run: renameChat },
  { id: "export-chat", title: "Chat: Export as Markdown", run: exportChat },
  { id: "delete-chat", title: "Chat: Delete", run: (checkout) => deleteChat(checkout, startedChat(checkout)) },
  { id: "compare", title: "Chat: Run several and compare", run: () => openDialog("compare") },
  { id: "compact", title: "Chat: Summarise now, to free the context", run: compactChat },
  { id: "show-inspector", title: "Chat: Inspect the model calls", run: (checkout) => showInspector(checkout) },
  { id: "stop", title: "Chat: Stop the agent", shortcut: "Mod+Shift+Backspace", run: stopTurn },
  { id: "choose-model", title: "Chat: Choose the model", run: pickModel },
  { id: "next-mode", title: "Mode: Next", shortcut: "Mod+.", run: nextMode, when: chatHasFocus },
  ...modes.map(({ mode, label }) => ({
    id: `mode-${mode}`,
    title: `Mode: ${label}`,
    run: (checkout: Checkout) => setMode(checkout, useChats.get(checkout).active, mode),
  })),
  ...levels.map(({ level, label }) => ({
    id: `approve-${level}`,
    title: `Approvals: ${label}`,
    run: () => setApprove(level),
  })),
];
