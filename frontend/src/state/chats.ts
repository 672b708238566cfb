import type { Chat } from "../api";
import { loadChatModel } from "./chatModel";
import { type Chats, keepChat, keptChats, useChats } from "./chatStores";
import type { Checkout } from "./checkout";
import { setComments } from "./comments";
import { clearSent, draftMessage } from "./compose";
import { setDraft, useDrafts } from "./drafts";
import { findBugs } from "./findings";
import { focusOn } from "./layout";
import { ask, openDialog, showError, toast } from "./overlays";
import { loadSpending } from "./spending";
import { loadSteering, setMode } from "./steering";
import { loader } from "./stores";
import { transcriptOf } from "./transcript";
import { takePlace, worktreeOf } from "./worktrees";

export { useChats };

export function activeChat({ list, active }: Chats): Chat | undefined {
  return list.find((chat) => chat.id === active);
}

const loadChats = loader(async (checkout) => useChats.set(checkout, { list: await checkout.api.chats() }));
export const refreshChats = (checkout: Checkout) => loadChats(checkout.project);

export function selectChat(checkout: Checkout, id: string) {
  useChats.set(checkout, ({ unseen }) => ({
    active: id,
    subagent: undefined,
    unseen: unseen.filter((other) => other !== id),
  }));
  keepChat(checkout, id);
  loadSteering(checkout, id).catch(showError);
  loadSpending(checkout, id);
  loadChatModel(checkout, id);
  return transcriptOf(checkout, id).open();
}

export function openSubagent(checkout: Checkout, id: string, title: string) {
  useChats.set(checkout, { subagent: { id, title } });
  keepChat(checkout, id);
  transcriptOf(checkout, id).open();
}

export function openChat(checkout: Checkout, id: string) {
  selectChat(checkout, id);
  focusOn("composer");
}

export async function freshChat(checkout: Checkout): Promise<string> {
  const { fresh, list } = useChats.get(checkout);
  // A failed first message can leave the fresh chat tied to a worktree.
  if (!fresh || list.some((chat) => chat.id === fresh) || worktreeOf(checkout, fresh))
    useChats.set(checkout, { fresh: await checkout.api.newChatID() });
  return useChats.get(checkout).fresh;
}

export async function newChat(checkout: Checkout) {
  openChat(checkout, await freshChat(checkout));
}

const actions = new Map<string, (checkout: Checkout, chat: string, argument: string) => unknown>([
  ["/compact", (checkout, chat) => checkout.api.compact(chat)],
  ["/review", (checkout, chat, base) => void findBugs(checkout, chat, base)],
  ["/help", () => openDialog("help")],
]);

/** Runs a slash command that the window handles itself, unless the user has a command with the same name. */
async function runAction(checkout: Checkout, chat: string, typed: string): Promise<boolean> {
  const [first = "", ...rest] = typed.trim().split(/\s+/);
  const word = first.toLowerCase();
  const action = rest.length <= (word === "/review" ? 1 : 0) && actions.get(word);
  if (!action || !(await checkout.api.suggest(word)).some(({ kind, text }) => kind === "action" && text === word))
    return false;
  await action(checkout, chat, rest[0] ?? "");
  return true;
}

/** Sends the draft, or queues it during a turn, and clears it only once the message is stored. */
export async function sendDraft(checkout: Checkout, chat: string) {
  const message = draftMessage(checkout, chat);
  if (await runAction(checkout, chat, message.text)) return clearSent(checkout, chat, { text: message.text });
  // A message must not overtake the choice of mode or model before it.
  await checkout.project.inOrder("choices");
  await takePlace(checkout, chat, message.text);
  await checkout.api.send(chat, message);
  clearSent(checkout, chat, message);
  await refreshChats(checkout);
}

/** Leaves Plan mode and starts the agent. The draft is unchanged. */
export async function startPlan(checkout: Checkout, chat: string, text: string) {
  await setMode(checkout, chat, "agent");
  await checkout.api.send(chat, { text, editor: draftMessage(checkout, chat).editor });
  await refreshChats(checkout);
}

export async function exportChat(checkout: Checkout) {
  const chat = activeChat(useChats.get(checkout));
  if (!chat) throw new Error("this chat has no messages yet");
  const path = await checkout.api.chooseChatFile(chat.id);
  if (!path) return;
  await checkout.api.exportChat(chat.id, path);
  toast({ text: `Saved the chat as ${path}` });
}

export function stopTurn(checkout: Checkout) {
  checkout.api.stop(useChats.get(checkout).active).catch(showError);
}

export const compactChat = (checkout: Checkout) => checkout.api.compact(useChats.get(checkout).active);

/** Adds text to the draft as a block of code. */
export function quoteInChat(checkout: Checkout, heading: string, text: string) {
  const { active } = useChats.get(checkout);
  const longestRun = Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longestRun + 1);
  const draft = useDrafts.get(checkout).texts[active]?.trimEnd();
  setDraft(checkout, active, `${draft ? `${draft}\n\n` : ""}${heading}\n${fence}\n${text.trimEnd()}\n${fence}\n`);
  focusOn("composer");
}

export async function deleteChat(checkout: Checkout, chat: Chat) {
  const text =
    "The conversation and its checkpoints are deleted permanently. Its changes stay in your files and in Review.";
  if (!(await ask({ title: `Delete “${chat.title}”?`, text, confirm: "Delete" }))) return;
  const wasActive = useChats.get(checkout).active === chat.id;
  if (wasActive) await selectChat(checkout, await freshChat(checkout));
  await checkout.api.deleteChat(chat.id);
  keptChats(checkout).delete(chat.id);
  setDraft(checkout, chat.id, "");
  setComments(checkout, chat.id, () => []);
}
