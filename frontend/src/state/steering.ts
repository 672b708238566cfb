// A chat's mode, and the messages that wait for its agent.
import type { ChatAgent, Mode, Queued } from "../api";
import { useChatModel } from "./chatModel";
import { chatLoader, chatStore, useChats } from "./chatStores";
import type { Checkout } from "./checkout";
import { showError } from "./overlays";

export const useSteering = chatStore<{ mode: Mode; queue: Queued[]; switches: number }>({
  mode: "agent",
  queue: [],
  switches: 0,
});

export const modes: { mode: Mode; label: string; meaning: string }[] = [
  { mode: "agent", label: "Agent", meaning: "Edits and runs commands until the task is done" },
  { mode: "plan", label: "Plan", meaning: "Researches, then writes a plan for you to edit and start" },
  { mode: "debug", label: "Debug", meaning: "Reproduces a bug and finds its cause, then fixes it" },
  { mode: "ask", label: "Ask", meaning: "Reads and answers, and changes nothing" },
];

/** A hosted agent offers only the modes that it supports. The current mode stays listed, so that the user can switch away from it. */
export function offeredModes(hosted: ChatAgent | undefined, current: Mode) {
  return modes.filter(({ mode }) => !hosted || mode === current || (hosted.offer.modes ?? ["agent"]).includes(mode));
}

export const loadSteering = chatLoader(async (checkout, chat) => {
  const steering = useSteering.of(checkout, chat);
  const { switches } = steering.getState();
  await checkout.project.inOrder("choices");
  const [mode, queue] = await Promise.all([checkout.api.mode(chat), checkout.api.queue(chat)]);
  // After a further switch this mode is out of date, and the next one must not be counted from it.
  steering.setState((now) => (now.switches === switches ? { mode, queue } : { queue }));
});

export function setMode(checkout: Checkout, chat: string, mode: Mode): Promise<void> {
  useSteering.of(checkout, chat).setState(({ switches }) => ({ mode, switches: switches + 1 }));
  const switched = checkout.project.inOrder("choices", () => checkout.api.setMode(chat, mode));
  switched.catch(() => loadSteering(checkout, chat)).catch(showError);
  return switched;
}

export function nextMode(checkout: Checkout) {
  const chat = useChats.get(checkout).active;
  const { mode } = useSteering.of(checkout, chat).getState();
  const offered = offeredModes(useChatModel.of(checkout, chat).getState().models?.hosted, mode);
  const next = offered[offered.findIndex((other) => other.mode === mode) + 1];
  return setMode(checkout, chat, next?.mode ?? "agent");
}
