import type { Terminal } from "../../api";
import type { Checkout } from "../../state/checkout";
import { useLayout } from "../../state/layout";
import { toast } from "../../state/overlays";
import { closeTerminal, newTerminal, showTerminal, toggleTerminal, useTerminals } from "../../state/terminals";
import { terminalShortcut } from "../../ui/keys";
import { type Command, viewTakesKeys } from "./command";

function current(checkout: Checkout): Terminal {
  const { list, active } = useTerminals.get(checkout);
  const terminal = list.find(({ id }) => id === active);
  if (!terminal) throw new Error("no terminal is open");
  return terminal;
}

function step(checkout: Checkout, by: 1 | -1) {
  const { list } = useTerminals.get(checkout);
  showTerminal(checkout, (list.at((list.indexOf(current(checkout)) + by) % list.length) ?? current(checkout)).id);
}

function onScreen(letter: string, title: string): Command {
  const run = (checkout: Checkout) => {
    showTerminal(checkout, current(checkout).id);
    useTerminals.set(checkout, { wanted: letter });
  };
  return {
    id: `terminal-${letter}`,
    title: `Terminal: ${title}`,
    shortcut: terminalShortcut(letter),
    when: viewTakesKeys,
    run,
  };
}

function toggleScreenReader() {
  const spokenTerminals = !useLayout.getState().spokenTerminals;
  useLayout.setState({ spokenTerminals });
  toast({ text: `Screen readers ${spokenTerminals ? "can now" : "no longer"} read the terminals.` });
}

export const terminalCommands: Command[] = [
  { id: "new-terminal", title: "Terminal: New terminal", shortcut: "Ctrl+Shift+`", run: newTerminal },
  { id: "toggle-terminal", title: "View: Toggle terminal", shortcut: "Ctrl+`", run: toggleTerminal },
  { id: "next-terminal", title: "Terminal: Next", run: (checkout) => step(checkout, 1) },
  { id: "previous-terminal", title: "Terminal: Previous", run: (checkout) => step(checkout, -1) },
  {
    id: "stop-terminal",
    title: "Terminal: Stop the command",
    run: (checkout) => checkout.api.stopTerminal(current(checkout).id),
  },
  {
    id: "restart-terminal",
    title: "Terminal: Restart",
    run: (checkout) => checkout.api.restartTerminal(current(checkout).id),
  },
  {
    id: "background-terminal",
    title: "Terminal: Send to background",
    run: (checkout) => checkout.api.backgroundTerminal(current(checkout).id),
  },
  { id: "close-terminal", title: "Terminal: Close", run: (checkout) => closeTerminal(checkout, current(checkout)) },
  onScreen("F", "Find"),
  onScreen("K", "Clear"),
  onScreen("C", "Copy"),
  onScreen("V", "Paste"),
  onScreen("L", "Add the selection to the chat"),
  { id: "spoken-terminals", title: "Terminal: Toggle screen reader support", run: toggleScreenReader },
];
