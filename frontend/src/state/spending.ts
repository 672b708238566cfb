// What a chat has used.
import { explain, type Spending } from "../api";
import { chatLoader, chatStore } from "./chatStores";

interface State {
  /** Absent while loading. It is a new object whenever the chat's calls may have changed. */
  spending?: Spending;
  error?: string;
}

export const useSpending = chatStore<State>({});

export const loadSpending = chatLoader((checkout, chat) =>
  checkout.api.spending(chat).then(
    (spending) => useSpending.of(checkout, chat).setState({ spending, error: undefined }),
    (failure) => useSpending.of(checkout, chat).setState({ error: explain(failure) }),
  ),
);
