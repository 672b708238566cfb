import { create } from "zustand";
import { api, type Chat } from "../api";
import { modelSettled } from "./chatModel";
import { coalesce } from "./coalesce";
import { setComments } from "./comments";
import { clearSent, draftMessage } from "./compose";
import { setDraft, useDrafts } from "./drafts";
import { focusOn } from "./layout";
import { ask, openDialog, showError, toast } from "./overlays";
import { loadSpending } from "./spending";
import { loadSteering, modeSettled, setMode } from "./steering";
import { loadTranscript } from "./transcript";

interface Chats {
  list: Chat[];
  active: string;
  /** The chat that has no message yet. It stays the same until it gets one, and so does its draft. */
  fresh: string;
  /** The subagent of the active chat whose transcript is on screen in its place. */
  subagent?: { id: string; title: string };
}

export const useChats = create<Chats>(() => ({ list: [], active: "", fresh: "" }));

export function activeChat({ list, active }: Chats): Chat | undefined {
  return list.find((chat) => chat.id === active);
}

export const refreshChats = coalesce(async () => useChats.setState({ list: await api.chats() }));

export function selectChat(id: string) {
  useChats.setState({ active: id, subagent: undefined });
  loadSteering(id);
  loadSpending(id);
  return loadTranscript(id);
}

export function openSubagent(id: string, title: string) {
  useChats.setState({ subagent: { id, title } });
  loadTranscript(id);
}

export function openChat(id: string) {
  selectChat(id);
  focusOn("composer");
}

export async function freshChat(): Promise<string> {
  const { fresh, list } = useChats.getState();
  if (!fresh || list.some((chat) => chat.id === fresh)) useChats.setState({ fresh: await api.newChatID() });
  return useChats.getState().fresh;
}

export async function newChat() {
  openChat(await freshChat());
}

const actions = new Map<string, (chat: string) => unknown>([
  ["/compact", (chat) => api.compact(chat)],
  ["/help", () => openDialog("help")],
]);

/** Carries out a command that is for the window and not the model, unless one of the user's own has taken its name. */
async function runAction(chat: string, typed: string): Promise<boolean> {
  const word = typed.trim().toLowerCase();
  const action = actions.get(word);
  if (!action || !(await api.suggest(word)).some(({ kind, text }) => kind === "action" && text === word)) return false;
  await action(chat);
  return true;
}

/** Sends the draft, or queues it during a turn, and clears it only once the message is stored. */
export async function sendDraft(chat: string) {
  const message = draftMessage(chat);
  if (await runAction(chat, message.text)) return clearSent(chat, { text: message.text });
  await Promise.all([modeSettled(), modelSettled()]);
  await api.send(chat, message);
  clearSent(chat, message);
  await refreshChats();
}

/** Leaves Plan mode and sets the agent to work. The draft stays as it is. */
export async function startPlan(chat: string, text: string) {
  await setMode(chat, "agent");
  await api.send(chat, { text, editor: draftMessage(chat).editor });
  await refreshChats();
}

export async function exportChat() {
  const chat = activeChat(useChats.getState());
  if (!chat) throw new Error("this chat has no messages yet");
  const path = await api.chooseChatFile(chat.id);
  if (!path) return;
  await api.exportChat(chat.id, path);
  toast({ text: `Saved the chat as ${path}` });
}

export function stopTurn() {
  api.stop(useChats.getState().active).catch(showError);
}

export const compactChat = () => api.compact(useChats.getState().active);

/** Adds text to the draft as a block of code. */
export function quoteInChat(heading: string, text: string) {
  const { active } = useChats.getState();
  const longestRun = Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longestRun + 1);
  const draft = useDrafts.getState().texts[active]?.trimEnd();
  setDraft(active, `${draft ? `${draft}\n\n` : ""}${heading}\n${fence}\n${text.trimEnd()}\n${fence}\n`);
  focusOn("composer");
}

export async function deleteChat(chat: Chat) {
  const text = "The conversation and its checkpoints go for good. Its changes stay in your files and in review.";
  if (!(await ask({ title: `Delete “${chat.title}”?`, text, confirm: "Delete" }))) return;
  const wasActive = useChats.getState().active === chat.id;
  if (wasActive) await selectChat(await freshChat());
  await api.deleteChat(chat.id);
  setDraft(chat.id, "");
  setComments(chat.id, () => []);
}
