import type { Event, Terminal, ToolView } from "../api";
import { quoteInChat } from "./chats";
import type { Checkout } from "./checkout";
import { focusOn, useLayout } from "./layout";
import { ask } from "./overlays";
import { checkoutStore, loader, perCheckout } from "./stores";
import { holdKeys, holdsKeys, releaseKeys } from "./typeAhead";

interface Terminals {
  list: Terminal[];
  active?: string;
  /** Set while the user types in a terminal, so that the agent's commands do not take the pane. */
  focused: boolean;
  /** The letter of an action that the palette wants done on the screen. */
  wanted?: string;
}

export const useTerminals = checkoutStore<Terminals>(() => ({ list: [], focused: false }));

export function isBusy(terminal: Terminal): boolean {
  return terminal.state === "running" || terminal.state === "waiting";
}

/** Whether Stop has something to end: a command, or what one left running. */
export const canStop = (terminal: Terminal) => isBusy(terminal) || terminal.jobs === true;

/** The agent's terminal drops keys between commands. */
export const takesKeys = (terminal: Terminal) => !terminal.chat || isBusy(terminal);

/** What has become of a call's command that went to the background: still there, its exit code, or just ended. */
export function backgroundOutcome({ list }: Terminals, view: ToolView): "background" | "ended" | number {
  const terminal = list.find(({ id, command }) => id === view.terminal && command === view.subject);
  if (!terminal) return "ended";
  return canStop(terminal) ? "background" : (terminal.exit_code ?? "ended");
}

/** The terminals that events have updated since the list was requested. The list may be older than those events. */
const updatedSinceLoad = perCheckout(() => new Set<string>());

export const loadTerminals = loader(async (checkout) => {
  const updated = updatedSinceLoad(checkout);
  updated.clear();
  const listed = await checkout.api.terminals();
  useTerminals.set(checkout, (now) => {
    const list = [...listed.filter(({ id }) => !updated.has(id)), ...now.list.filter(({ id }) => updated.has(id))];
    return { list, active: list.some(({ id }) => id === now.active) ? now.active : list[0]?.id };
  });
});

export function followTerminal(checkout: Checkout, { type, terminal: reported }: Event) {
  if (!reported) return;
  // Ports are polled, so the event that ends a server still lists them.
  const terminal = canStop(reported) ? reported : { ...reported, ports: undefined };
  updatedSinceLoad(checkout).add(terminal.id);
  const { list, active, focused } = useTerminals.get(checkout);
  const at = list.findIndex(({ id }) => id === terminal.id);
  if (type === "terminal_closed") {
    const rest = list.filter(({ id }) => id !== terminal.id);
    useTerminals.set(checkout, { list: rest, active: active === terminal.id ? rest[Math.max(0, at - 1)]?.id : active });
    return;
  }
  const agentStarted = terminal.chat && isBusy(terminal) && terminal.started_ms !== list[at]?.started_ms;
  useTerminals.set(checkout, {
    list: at < 0 ? [...list, terminal] : list.with(at, terminal),
    active: !active || (agentStarted && !focused) ? terminal.id : active,
  });
  // The pane opens for the first command, and after that stays as the user leaves it.
  if (terminal.chat && list.length === 0 && !checkout.hidden && !useLayout.getState().terminal)
    useLayout.setState({ terminal: true, panelTab: "terminal" });
}

export function showTerminal(checkout: Checkout, id: string) {
  useTerminals.set(checkout, { active: id });
  focusOn("terminal");
}

export async function newTerminal(checkout: Checkout) {
  holdKeys();
  try {
    adoptTerminal(checkout, await checkout.api.openTerminal(100, 24));
  } catch (error) {
    releaseKeys();
    throw error;
  }
}

/** Shows a terminal that has just been opened, whose event may not have come yet. */
export function adoptTerminal(checkout: Checkout, terminal: Terminal) {
  useTerminals.set(checkout, ({ list }) => ({
    list: list.some(({ id }) => id === terminal.id) ? list : [...list, terminal],
  }));
  showTerminal(checkout, terminal.id);
}

/** Focus the terminal, because with the focus on the button a space would restart it again. */
export function restartTerminal(checkout: Checkout, id: string) {
  showTerminal(checkout, id);
  return checkout.api.restartTerminal(id);
}

export async function toggleTerminal(checkout: Checkout) {
  const { list, focused } = useTerminals.get(checkout);
  if (useLayout.getState().terminal && focused) {
    useLayout.setState({ terminal: false });
    focusOn("composer");
  } else if (list.length === 0 && holdsKeys()) {
    holdKeys(); // The first terminal is already opening.
  } else if (list.length === 0) await newTerminal(checkout);
  else {
    holdKeys();
    focusOn("terminal");
  }
}

export async function sendFailureToChat(checkout: Checkout, { id, command, exit_code }: Terminal) {
  quoteInChat(
    checkout,
    `This failed with exit code ${exit_code}:`,
    `$ ${command}\n${await checkout.api.lastOutput(id)}`,
  );
}

export async function closeTerminal(checkout: Checkout, terminal: Terminal) {
  const question = {
    title: "Close this terminal?",
    text: "Its command is still running, and will be stopped.",
    items: [terminal.command ?? terminal.shell],
    confirm: "Stop and close",
  };
  if (!canStop(terminal) || (await ask(question))) await checkout.api.closeTerminal(terminal.id);
}
