// The project's chats, and per-chat state. The last few chats keep their state, so switching back is instant.
import { createStore } from "zustand";
import type { Chat } from "../api";
import type { Checkout } from "./checkout";
import { coalesce } from "./coalesce";
import { hookOf, perCheckout, projectStore } from "./stores";

export interface Chats {
  list: Chat[];
  active: string;
  /** The chat that has no message yet. It stays the same until it gets one, and so does its draft. */
  fresh: string;
  /** Those whose turn has ended since they were last open. */
  unseen: string[];
  /** The subagent of the active chat whose transcript is on screen in its place. */
  subagent?: { id: string; title: string };
}

export const useChats = projectStore<Chats>(() => ({ list: [], active: "", fresh: "", unseen: [] }));

const maxKept = 10;

/** Each chat's stores, keyed by the function that created them. The most recently shown chat comes last. */
export const keptChats = ({ project }: Checkout) => keptIn(project);
const keptIn = perCheckout(() => new Map<string, Map<unknown, unknown>>());

export function keepChat(checkout: Checkout, chat: string) {
  const kept = keptChats(checkout);
  const made = kept.get(chat) ?? new Map();
  kept.delete(chat);
  kept.set(chat, made);
  for (const old of [...kept.keys()].slice(0, -maxKept)) if (old !== useChats.get(checkout).active) kept.delete(old);
  return made;
}

export function perChat<T>(make: (checkout: Checkout, chat: string) => T) {
  return (checkout: Checkout, chat: string): T => {
    const made = keptChats(checkout).get(chat) ?? keepChat(checkout, chat);
    if (!made.has(make)) made.set(make, make(checkout.project, chat));
    return made.get(make);
  };
}

/** Coalesces each chat's loads. */
export function chatLoader(load: (checkout: Checkout, chat: string) => Promise<void>) {
  const of = perChat((checkout, chat) => coalesce(() => load(checkout, chat)));
  return (checkout: Checkout, chat: string) => of(checkout, chat)();
}

/** A hook for the state of the chat on screen. */
export function chatStore<T>(start: T, shown = ({ active }: Chats) => active) {
  const of = perChat(() => createStore(() => start));
  const useShown = (checkout: Checkout) => of(checkout, useChats(shown));
  return Object.assign(hookOf(useShown), { of });
}
