// The models of the chat on screen.
import { create } from "zustand";
import { api, type ChatModels, type ModelChoice } from "../api";
import { coalesce } from "./coalesce";
import { showError } from "./overlays";
import { useSettings } from "./settings";

interface ChatModel {
  chat: string;
  /** Absent until they are loaded. */
  models?: ChatModels;
  picking: boolean;
}

export const useChatModel = create<ChatModel>(() => ({ chat: "", picking: false }));

let choosing: Promise<unknown> = Promise.resolve();

const refresh = coalesce(async () => {
  const { chat } = useChatModel.getState();
  if (!chat) return;
  await choosing;
  const models = await api.chatModels(chat);
  if (useChatModel.getState().chat === chat) useChatModel.setState({ models });
});

export function loadChatModel(chat: string) {
  if (useChatModel.getState().chat !== chat) useChatModel.setState({ chat, picking: false });
  refresh().catch(showError);
}

/** Keeps the chat's models current while its message box is on screen. */
export const followChatModel = () => useSettings.subscribe(() => refresh().catch(showError));

/** Calls may overtake each other, and a message must not overtake the choice before it. */
export const modelSettled = () => choosing;

export function chooseModel(chat: string, choice: ModelChoice) {
  choosing = choosing.then(() => api.setChatModel(chat, choice)).catch(showError);
  refresh().catch(showError);
}

export const setPicking = (picking: boolean) => useChatModel.setState({ picking });
