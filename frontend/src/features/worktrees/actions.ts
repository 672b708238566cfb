// What the user does with a worktree. Each action reports its own errors, and any view may call it.
import type { Message, Worktree } from "../../api";
import { newChat, openChat, refreshChats, useChats } from "../../state/chats";
import type { Checkout } from "../../state/checkout";
import { restoreDraft } from "../../state/compose";
import { focusOn, useLayout } from "../../state/layout";
import { ask, choose, closeDialog, dismissToast, openDialog, showError, toast } from "../../state/overlays";
import { showAllChanges } from "../../state/review";
import { saveState } from "../../state/saved";
import { perCheckout } from "../../state/stores";
import { checkoutOf } from "../../state/switching";
import { openFile, showReview } from "../../state/tabs";
import { outdateWork, useWorktrees, whileBusy } from "../../state/worktrees";
import { count } from "../../ui/format";
import { saveFirst } from "../editor/saveFirst";

const maxOpened = 10;

const reporting =
  <Rest extends unknown[]>(action: (project: Checkout, ...rest: Rest) => Promise<unknown>) =>
  async (checkout: Checkout, ...rest: Rest) =>
    void (await action(checkout.project, ...rest).catch(showError));

/** Reports whether the action may go on. */
async function savedIn(project: Checkout, worktree: Worktree, text: string, other?: string) {
  const checkout = await checkoutOf(project, worktree);
  return (await saveFirst(checkout, () => true, { text, confirm: "Save all", other })) !== undefined;
}

export function listPaths(paths: string[]) {
  const more = paths.length > maxOpened ? ` and ${paths.length - maxOpened} more` : "";
  return paths.slice(0, maxOpened).join(", ") + more;
}

export function warnOfLeftOut(text: string, paths?: string[]) {
  if (paths) toast({ text: `${text}: ${listPaths(paths)}.`, isError: true, stays: true });
}

/** Leaves the worktree's chat, since the folder itself is shown only with a chat of its own. */
export const reviewInFolder = reporting(async (project) => {
  await newChat(project);
  showAllChanges(project);
  showReview(project);
});

/** With fromStart it also brings what earlier applies brought. */
export const applyWorktree = reporting(async (project, worktree: Worktree, fromStart: boolean = false) => {
  const { name } = worktree;
  if (!(await savedIn(project, worktree, "Unsaved changes are not applied.", "Apply without saving"))) return;
  const applied = await whileBusy(project, name, "Applying", () => project.api.applyWorktree(name, fromStart));
  outdateWork(project, name);
  const { files, conflicts, left_out } = applied;
  if (conflicts) return offerMerge(project, worktree, conflicts);
  warnOfLeftOut(`These changes in the worktree ${name} were not applied`, left_out);
  if (!files) return toast({ text: "The main folder already has this work." });
  const text = `Applied ${count(files.length, "file")} to the main folder, where you can still reject the changes.`;
  toast({ text, action: { label: "Review", run: () => reviewInFolder(project) } });
});

async function offerMerge(project: Checkout, worktree: Worktree, items: string[]) {
  const text =
    "These files conflict with changes in the main folder, so nothing was applied. Resolve the conflicts in the worktree, then apply again.";
  const choices = { confirm: "Have the agent merge", other: "Resolve in the editor" };
  const answer = await choose({ title: "The changes conflict", text, items, ...choices });
  if (!answer) return;
  const chat = await chatIn(project, worktree);
  const { marked = [], whole, prompt = "" } = await project.api.mergeIntoWorktree(worktree.name);
  openChat(project, chat);
  if (answer === true && prompt) return project.api.send(chat, { text: prompt });
  warnOfLeftOut("These cannot be merged by line, and the next apply replaces the main folder's versions", whole);
  const checkout = await checkoutOf(project, worktree);
  if (!marked[0]) return;
  const { content } = await checkout.api.document(marked[0]);
  for (const path of marked.slice(0, maxOpened)) openFile(checkout, path);
  openFile(checkout, marked[0], content.split("\n").findIndex((line) => line.startsWith("<<<<<<< ")) + 1);
  focusOn("editor");
}

/** The open chat if it is in the worktree, or else the latest that is, or else a new one. */
async function chatIn(project: Checkout, { name, chat: latest }: Worktree): Promise<string> {
  const { list, active } = useChats.get(project);
  const own = list.filter((chat) => chat.worktree === name);
  const known = own.find(({ id }) => id === active) ?? own[0];
  if (known) return known.id;
  // One with no message yet may have a draft.
  const chat = latest && !list.some(({ id }) => id === latest) ? latest : await project.api.newChatID();
  await project.api.useWorktree(chat, name);
  return chat;
}

export const openWorktree = reporting(async (project, worktree: Worktree) => {
  const chat = await chatIn(project, worktree);
  closeDialog();
  openChat(project, chat);
});

/** Opens the dialog that asks for the branch's name and the commit's message. */
export const createBranch = reporting(async (project, worktree: Worktree) => {
  if (!(await savedIn(project, worktree, "Unsaved changes are not committed.", "Continue without saving"))) return;
  useWorktrees.set(project, { branching: worktree.name });
  openDialog("create-branch");
});

export const showGitOf = reporting(async (project, worktree: Worktree) => {
  await openWorktree(project, worktree);
  useLayout.setState({ sidebar: true, sidebarTab: "git" });
});

/** Reports false if the user chose to keep it. */
async function remove(project: Checkout, worktree: Worktree) {
  const { name } = worktree;
  // One that cannot be opened can still be removed, and Go keeps any unsaved text that it has.
  const checkout = await checkoutOf(project, worktree).catch(() => undefined);
  if (checkout) {
    if (!(await savedIn(project, worktree, "Saved edits are kept, and can be restored with the worktree.")))
      return false;
    const items = (await checkout.api.busyTerminals()).map(({ command, shell }) => command ?? shell);
    const question = {
      title: `Remove ${name}?`,
      text: "These commands are still running in the worktree, and will be stopped.",
    };
    if (items.length > 0 && !(await ask({ ...question, items, confirm: "Stop and remove" }))) return false;
    await saveState(checkout);
  }
  await whileBusy(project, name, "Removing", () => project.api.removeWorktree(name));
  return true;
}

/** By worktree, the id of the toast that offers to undo its removal. */
const removalToasts = perCheckout(() => new Map<string, number>());

const dismissRemoval = (project: Checkout, name: string) => dismissToast(removalToasts(project).get(name) ?? 0);

/** One Undo brings back all that were removed. */
export const removeWorktree = reporting(async (project, ...worktrees: Worktree[]) => {
  const gone: Worktree[] = [];
  for (const worktree of worktrees) if (await remove(project, worktree).catch(showError)) gone.push(worktree);
  if (!gone[0]) return;
  const text =
    gone.length > 1
      ? `Removed ${gone.length} worktrees. Their work is saved.`
      : `Removed the worktree ${gone[0].name}. Its work is saved.`;
  const run = () => Promise.all(gone.map((worktree) => restoreWorktree(project, worktree)));
  const id = toast({ text, action: { label: "Undo", run } });
  for (const { name } of gone) removalToasts(project).set(name, id);
});

export const restoreWorktree = reporting(async (project, { name, setup }: Worktree) => {
  await whileBusy(project, name, "Restoring", () => project.api.restoreWorktree(name));
  dismissRemoval(project, name);
  // Generated folders were not saved.
  if (setup === "done") await project.api.runWorktreeSetup(name);
});

export const deleteWorktree = reporting(async (project, { name }: Worktree) => {
  const text = "Its saved commits and files cannot be restored afterwards. Its chats continue in the main folder.";
  if (!(await ask({ title: `Delete ${name} permanently?`, text, confirm: "Delete" }))) return;
  await project.api.deleteWorktree(name);
  dismissRemoval(project, name);
});

/** The message itself comes along as a draft. */
export const forkChat = reporting(async (project, chat: string, turn: number, message: Message) => {
  const forked = await whileBusy(project, chat, "Creating", () => project.api.forkChat(chat, turn));
  await refreshChats(project);
  restoreDraft(project, forked.chat, message);
  openChat(project, forked.chat);
});
