import { create } from "zustand";
import { api, type Event, type Terminal, type ToolView } from "../api";
import { quoteInChat } from "./chats";
import { coalesce } from "./coalesce";
import { focusOn, useLayout } from "./layout";
import { ask } from "./overlays";

interface Terminals {
  list: Terminal[];
  active?: string;
  /** Set while the user types in a terminal, so that the agent's commands do not take the pane. */
  focused: boolean;
  /** The letter of an action that the palette wants done on the screen. */
  wanted?: string;
}

export const useTerminals = create<Terminals>(() => ({ list: [], focused: false }));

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

/** The terminals that events have told of since the list was asked for. The list may be older than that news. */
const heardOf = new Set<string>();

export const loadTerminals = coalesce(async () => {
  heardOf.clear();
  const listed = await api.terminals();
  useTerminals.setState((now) => {
    const list = [...listed.filter(({ id }) => !heardOf.has(id)), ...now.list.filter(({ id }) => heardOf.has(id))];
    return { list, active: list.some(({ id }) => id === now.active) ? now.active : list[0]?.id };
  });
});

export function followTerminal({ type, terminal }: Event) {
  if (!terminal) return;
  heardOf.add(terminal.id);
  const { list, active, focused } = useTerminals.getState();
  const at = list.findIndex(({ id }) => id === terminal.id);
  if (type === "terminal_closed") {
    const rest = list.filter(({ id }) => id !== terminal.id);
    useTerminals.setState({ list: rest, active: active === terminal.id ? rest[Math.max(0, at - 1)]?.id : active });
    return;
  }
  const agentStarted = terminal.chat && isBusy(terminal) && terminal.started_ms !== list[at]?.started_ms;
  useTerminals.setState({
    list: at < 0 ? [...list, terminal] : list.with(at, terminal),
    active: !active || (agentStarted && !focused) ? terminal.id : active,
  });
  // The pane opens for the first command, and after that stays as the user leaves it.
  if (terminal.chat && list.length === 0 && !useLayout.getState().terminal)
    useLayout.setState({ terminal: true, panelTab: "terminal" });
}

export function showTerminal(id: string) {
  useTerminals.setState({ active: id });
  focusOn("terminal");
}

export async function newTerminal() {
  const terminal = await api.openTerminal(100, 24);
  useTerminals.setState(({ list }) => ({
    list: list.some(({ id }) => id === terminal.id) ? list : [...list, terminal],
  }));
  showTerminal(terminal.id);
}

/** The keys go to the terminal next. On the button, a space would restart it again. */
export function restartTerminal(id: string) {
  showTerminal(id);
  return api.restartTerminal(id);
}

export async function toggleTerminal() {
  const { list, focused } = useTerminals.getState();
  if (useLayout.getState().terminal && focused) {
    useLayout.setState({ terminal: false });
    focusOn("composer");
  } else if (list.length === 0) await newTerminal();
  else focusOn("terminal");
}

export async function sendFailureToChat({ id, command, exit_code }: Terminal) {
  quoteInChat(`This failed with exit code ${exit_code}:`, `$ ${command}\n${await api.lastOutput(id)}`);
}

export async function closeTerminal(terminal: Terminal) {
  const question = {
    title: "Close this terminal?",
    text: "Its command is still running, and will be stopped.",
    items: [terminal.command ?? terminal.shell],
    confirm: "Stop and close",
  };
  if (!canStop(terminal) || (await ask(question))) await api.closeTerminal(terminal.id);
}
