// Hosted agents: which there are, installing them, and the one that answers in a chat.
import { create } from "zustand";
import { api, apiOf, explain, type HostedAgent, type Mention } from "../api";
import { chooseModel, useChatModel } from "./chatModel";
import { chatLoader, chatStore, useChats } from "./chatStores";
import type { Checkout } from "./checkout";
import { coalesce } from "./coalesce";
import { showError, toast } from "./overlays";
import { refreshSettings, useSettings } from "./settings";
import { adoptTerminal } from "./terminals";

interface Install {
  cancel?: () => void;
  failure?: string;
}

interface HostedAgents {
  agents?: HostedAgent[];
  problem?: string;
  /** By name. An install goes on when its page is closed. */
  installs: Record<string, Install | undefined>;
}

export const useHostedAgents = create<HostedAgents>(() => ({ installs: {} }));

export const refreshHostedAgents = coalesce(() =>
  api.hostedAgents().then(
    (agents) => useHostedAgents.setState({ agents, problem: undefined }),
    (error) => useHostedAgents.setState({ problem: explain(error) }),
  ),
);

export const isReady = ({ program, problem }: HostedAgent) => !!program && !problem;

export const setDefaultAgent = (name: string) => api.setDefaultAgent(name).then(refreshSettings);

/** With no model and no default agent, new chats could not be answered. */
async function offerAsDefault(name: string) {
  const { model, default_agent } = useSettings.getState();
  if (!model && !default_agent) await setDefaultAgent(name);
}

export async function installAgent(name: string) {
  const show = (install?: Install) =>
    useHostedAgents.setState(({ installs }) => ({ installs: { ...installs, [name]: install } }));
  const stop = new AbortController();
  stop.signal.addEventListener("abort", () => show());
  show({ cancel: () => stop.abort() });
  try {
    await apiOf("", { signal: stop.signal }).installAgent(name);
    await Promise.all([offerAsDefault(name), refreshHostedAgents()]);
    show();
  } catch (error) {
    if (!stop.signal.aborted) show({ failure: explain(error) });
  }
}

interface Start {
  /** Set once the user has chosen the agent, which is then started without waiting for them to type. */
  chosen?: boolean;
  busy?: boolean;
  problem?: string;
  needsSignIn?: boolean;
}

export const useAgentStart = chatStore<Start>({});

const settled = { busy: false, problem: undefined, needsSignIn: false };

export const clearAgentStart = (checkout: Checkout, chat: string) =>
  useAgentStart.of(checkout, chat).setState({ ...settled, chosen: false });

export const startAgent = chatLoader(async (checkout, chat) => {
  const start = useAgentStart.of(checkout, chat);
  start.setState({ ...settled, busy: true });
  await checkout.inOrder("choices");
  await checkout.api.startAgent(chat).then(
    (needsSignIn) => start.setState({ ...settled, needsSignIn }),
    (error) => start.setState({ ...settled, problem: explain(error) }),
  );
});

export function chooseAgent(checkout: Checkout, chat: string, agent: string) {
  chooseModel(checkout, chat, { provider: "", model: "", agent });
  useAgentStart.of(checkout, chat).setState({ ...settled, chosen: true });
  offerAsDefault(agent).catch(showError);
}

export async function signInToAgent(checkout: Checkout, chat: string, way: string) {
  const terminal = await checkout.api.signInToAgent(chat, way);
  clearAgentStart(checkout, chat);
  if (terminal) adoptTerminal(checkout, terminal);
  else toast({ text: "You are signed in." });
}

/** Puts the commands of the active chat's agent before ours. Where the names are the same, the agent gets the message. */
export function withAgentCommands(checkout: Checkout, typed: string, ours: Mention[]): Mention[] {
  const offered = useChatModel.of(checkout, useChats.get(checkout).active).getState().models?.hosted?.offer.commands;
  const theirs = (offered ?? []).filter(({ text }) => text.toLowerCase().startsWith(typed.toLowerCase()));
  theirs.sort((a, b) => Number(b.text === typed) - Number(a.text === typed));
  const others = ours.filter(({ text }) => !theirs.some((command) => command.text === text));
  return [...others.filter(({ text }) => text === typed), ...theirs, ...others.filter(({ text }) => text !== typed)];
}
