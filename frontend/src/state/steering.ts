// The mode of the chat on screen, and the messages that wait for its agent.
import { create } from "zustand";
import { api, type Mode, type Queued } from "../api";
import { coalesce } from "./coalesce";
import { showError } from "./overlays";

interface Steering {
  chat: string;
  mode: Mode;
  queue: Queued[];
}

export const useSteering = create<Steering>(() => ({ chat: "", mode: "agent", queue: [] }));

export const modes: { mode: Mode; label: string; meaning: string }[] = [
  { mode: "agent", label: "Agent", meaning: "Edits and runs commands until the job is done" },
  { mode: "plan", label: "Plan", meaning: "Researches, then writes a plan for you to edit and start" },
  { mode: "debug", label: "Debug", meaning: "Reproduces a fault and finds its cause, then fixes it" },
  { mode: "ask", label: "Ask", meaning: "Reads and answers, and changes nothing" },
];

let switching: Promise<unknown> = Promise.resolve();

const refresh = coalesce(async () => {
  const { chat } = useSteering.getState();
  const lastSwitch = switching;
  await lastSwitch;
  const [mode, queue] = await Promise.all([api.mode(chat), api.queue(chat)]);
  if (useSteering.getState().chat !== chat) return;
  // After a further switch this mode is out of date, and the next one must not be counted from it.
  useSteering.setState(switching === lastSwitch ? { mode, queue } : { queue });
});

export function loadSteering(chat: string) {
  if (useSteering.getState().chat !== chat) useSteering.setState({ chat, queue: [] });
  refresh().catch(showError);
}

/** Calls may overtake each other, and a message must not overtake the switch before it. */
export const modeSettled = () => switching;

export function setMode(chat: string, mode: Mode): Promise<void> {
  if (useSteering.getState().chat === chat) useSteering.setState({ mode });
  const switched = switching.then(() => api.setMode(chat, mode));
  switching = switched.catch(() => void refresh().catch(showError));
  return switched;
}

export function nextMode() {
  const { chat, mode } = useSteering.getState();
  const next = modes[modes.findIndex((other) => other.mode === mode) + 1];
  return setMode(chat, next?.mode ?? "agent");
}
