// Sorts the project's chats by what they need from the user.
import type { Chat, Event, PendingFile } from "../api";
import { useChats } from "./chatStores";
import type { Checkout } from "./checkout";

export const agentStatuses = ["Needs attention", "Working", "Ready for review", "Earlier"] as const;
export type AgentStatus = (typeof agentStatuses)[number];

/** What a chat has left to review. Its lines are not counted if another chat has changed one of its files. */
export interface Work {
  files: number;
  lines?: { added: number; removed: number };
}

export function noteUnseen(checkout: Checkout, { type, chat, outcome }: Event) {
  const { active, unseen } = useChats.get(checkout);
  if (type === "turn_ended" && outcome !== "stopped" && chat && chat !== active && !unseen.includes(chat))
    useChats.set(checkout, { unseen: [...unseen, chat] });
}

export const needsUser = ({ id, waiting, failed }: Chat, unseen: string[]) =>
  Boolean(waiting || (failed && unseen.includes(id)));

export function agentStatusOf(chat: Chat, unseen: string[], work?: Work): AgentStatus {
  if (needsUser(chat, unseen)) return "Needs attention";
  if (chat.running) return "Working";
  return work || unseen.includes(chat.id) ? "Ready for review" : "Earlier";
}

export function workByChat(pending: PendingFile[] = []): Map<string, Work> {
  const byChat = new Map<string, Work>();
  for (const { sources = [], added, removed, moved_to } of pending) {
    const chats = new Set(moved_to ? [] : sources.map(({ chat }) => chat));
    for (const chat of chats) {
      const { files, lines } = byChat.get(chat) ?? { files: 0, lines: { added: 0, removed: 0 } };
      const sum = lines && { added: lines.added + added, removed: lines.removed + removed };
      byChat.set(chat, { files: files + 1, lines: chats.size === 1 ? sum : undefined });
    }
  }
  return byChat;
}
