// A chat's models.
import type { ChatModels, ModelChoice } from "../api";
import { chatLoader, chatStore, useChats } from "./chatStores";
import type { Checkout } from "./checkout";
import { showError } from "./overlays";

/** The models are absent until they are loaded. */
export const useChatModel = chatStore<{ models?: ChatModels; picking: boolean }>({ picking: false });

export const loadChatModel = chatLoader(async (checkout, chat) => {
  await checkout.project.inOrder("choices");
  await checkout.api.chatModels(chat).then((models) => useChatModel.of(checkout, chat).setState({ models }), showError);
});

export function chooseModel(checkout: Checkout, chat: string, choice: ModelChoice) {
  checkout.project.inOrder("choices", () => checkout.api.setChatModel(chat, choice)).catch(showError);
  loadChatModel(checkout, chat);
}

export function setPicking(checkout: Checkout, picking: boolean) {
  useChatModel.of(checkout, useChats.get(checkout).active).setState({ picking });
}
