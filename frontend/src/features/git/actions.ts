// What the user asks of git.
import { explain, type Target } from "../../api";
import { useChats } from "../../state/chats";
import type { Checkout } from "../../state/checkout";
import { refreshGit, useGit } from "../../state/git";
import { focusOn, useLayout } from "../../state/layout";
import { ask, choose, dismissToast, toast } from "../../state/overlays";
import { checkoutStore, perCheckout } from "../../state/stores";
import { isWithin, root } from "../../state/tree";
import { count } from "../../ui/format";
import { saveFirst } from "../editor/saveFirst";
import { commitMessage, offerMessage, setCommitMessage, useOffer } from "./message";

export interface Failure {
  summary: string;
  /** What git and its hooks printed. */
  output: string;
}

interface GitWork {
  busy?: "commit" | "draft";
  failure?: Failure;
}

export const useGitWork = checkoutStore<GitWork>(() => ({}));

export function failureOf(error: unknown): Failure {
  const [first, ...rest] = (error instanceof Error ? error.message : String(error)).split("\n");
  return { summary: explain(first), output: rest.join("\n").trim() };
}

export function report(checkout: Checkout, error: unknown): undefined {
  useGitWork.set(checkout, { failure: failureOf(error) });
  // A hook may fail minutes later, so the focus stays where the user has taken it.
  useLayout.setState({ sidebar: true, sidebarTab: "git" });
}

/** Runs steps in order, each on the status that the last one left. A failure shows in the Git tab. */
export function withGit<T>(checkout: Checkout, step: () => Promise<T>): Promise<T | undefined> {
  return checkout.inOrder("git", async () => {
    useGitWork.set(checkout, { failure: undefined });
    const result = await step().catch((error) => report(checkout, error));
    await refreshGit(checkout);
    return result;
  });
}

export const createRepository = (checkout: Checkout) => withGit(checkout, () => checkout.api.gitInit());

/** The toast's Undo works only while that discard is the latest. */
const discardToast = perCheckout(() => ({ id: 0 }));

export type Verb = "stage" | "unstage" | "discard" | "resolve";

const inFolder = (path: string) => isWithin(root, path);

/** A hunk is staged as its diff shows it, so only whole files need saving. */
function saveTargets(checkout: Checkout, targets: Target[], confirm: string, other?: string) {
  const concerns = (path: string) => targets.some((target) => target.path === path && !target.hunk);
  const text = "These files have unsaved edits, and Git stages only saved changes.";
  return saveFirst(checkout, targets.length > 0 ? concerns : inFolder, { text, confirm, other });
}

/** With no targets, each but resolve applies to its whole area. */
export const verbs: Record<Verb, (checkout: Checkout, targets: Target[]) => Promise<void>> = {
  async stage(checkout, targets) {
    if (await saveTargets(checkout, targets, "Save and stage", "Stage without saving"))
      await checkout.api.gitStage(targets);
  },
  unstage: (checkout, targets) => checkout.api.gitUnstage(targets),
  async discard(checkout, targets) {
    const question = {
      title: "Discard all changes?",
      text: `${count(useGit.get(checkout).status?.unstaged.total ?? 0, "file")} will lose all unstaged changes, and untracked files will be deleted. You can undo this.`,
      confirm: "Discard all",
    };
    if (targets.length === 0 && !(await ask(question))) return;
    const files = await checkout.api.gitDiscard(targets);
    const [only] = targets;
    const what = only
      ? `${only.hunk ? "a hunk of" : "the changes to"} ${only.path}`
      : `the changes to ${count(files, "file")}`;
    discardToast(checkout).id = toast({
      text: `Discarded ${what}.`,
      action: { label: "Undo", run: () => undoDiscard(checkout) },
    });
  },
  async resolve(checkout, targets) {
    if (!(await saveTargets(checkout, targets, "Save and mark resolved"))) return;
    for (const { path } of targets) {
      const question = {
        title: "The file still has conflict markers",
        text: `Mark ${path} as resolved anyway?`,
        confirm: "Mark resolved",
      };
      if ((await checkout.api.gitResolve(path, false)) && (await ask(question)))
        await checkout.api.gitResolve(path, true);
    }
  },
};

export const act = (checkout: Checkout, verb: Verb, ...targets: Target[]) =>
  withGit(checkout, () => verbs[verb](checkout, targets));

export function undoDiscard(checkout: Checkout) {
  dismissToast(discardToast(checkout).id);
  return withGit(checkout, async () => {
    const items = await checkout.api.gitUndoDiscard(false);
    const text =
      "These files have changed since the discard. If you overwrite them, you can undo again to restore those changes.";
    if (items.length > 0 && (await ask({ title: "Overwrite later changes?", text, items, confirm: "Overwrite" })))
      await checkout.api.gitUndoDiscard(true);
  });
}

function whileBusy(checkout: Checkout, busy: GitWork["busy"], work: () => Promise<unknown>) {
  if (useGitWork.get(checkout).busy) return;
  useGitWork.set(checkout, { busy });
  work()
    .catch((error) => report(checkout, error))
    .finally(() => useGitWork.set(checkout, { busy: undefined }));
}

/** Offers to stage everything when nothing is staged, and reports whether to go on. */
async function hasStaged(checkout: Checkout, next: "commit" | "draft"): Promise<boolean> {
  if (useGit.get(checkout).status?.staged.total) return true;
  const saved = await saveTargets(checkout, [], "Save", "Don't save");
  if (!saved) return false;
  if (saved.length > 0) await refreshGit(checkout);
  const { status } = useGit.get(checkout);
  if (!status?.unstaged.total) return true;
  const answer = await choose({
    title: "Nothing is staged",
    text: `Stage the changes to ${count(status.unstaged.total, "file")}?`,
    confirm: `Stage all and ${next}`,
    // A merge that keeps only this branch's side has nothing to stage.
    other: status.operation && next === "commit" ? "Commit without staging" : undefined,
  });
  if (answer === true) await checkout.api.gitStage([]);
  return answer !== false;
}

/** Offers to add the unsaved edits of staged files, and reports whether to go on. */
async function hasStagedEdits(checkout: Checkout): Promise<boolean> {
  const staged = new Set(useGit.get(checkout).status?.staged.files?.map(({ path }) => path));
  const saved = await saveFirst(checkout, (path) => staged.has(path), {
    text: "These staged files have unsaved edits. To commit those too, the files are saved and staged in full.",
    confirm: "Save, stage and commit",
    other: "Commit without saving",
  });
  if (saved?.length) await checkout.api.gitStage(saved.map((path) => ({ path })));
  return saved !== undefined;
}

async function commitStaged(checkout: Checkout) {
  const [message, { amend }] = [commitMessage(checkout), useOffer.get(checkout)];
  if (!message.trim()) throw new Error("write a commit message first");
  if (!(await hasStagedEdits(checkout)) || !(amend || (await hasStaged(checkout, "commit")))) return;
  await checkout.api.gitCommit(message, amend);
  if (commitMessage(checkout) === message) setCommitMessage(checkout, "");
  useOffer.set(checkout, { amend: false });
}

export const commit = (checkout: Checkout) =>
  whileBusy(checkout, "commit", () => withGit(checkout, () => commitStaged(checkout)));

export const continueRebase = (checkout: Checkout) =>
  whileBusy(checkout, "commit", () => withGit(checkout, () => checkout.api.gitContinueRebase()));

export async function abort(checkout: Checkout, operation: string) {
  const text = `The branch and its files go back to how they were before the ${operation}. To restore files that you have edited since, use “Undo the last discard”.`;
  if (await ask({ title: `Abort the ${operation}?`, text, confirm: "Abort" }))
    await withGit(checkout, () => checkout.api.gitAbort());
}

export function stageChat(checkout: Checkout, chat: string, paths: string[]) {
  return withGit(checkout, async () => {
    const targets = paths.map((path) => ({ path }));
    if (!(await saveTargets(checkout, targets, "Save and stage", "Stage without saving"))) return;
    const { files = [], shared = [] } = await checkout.api.gitStageChat(chat);
    const [first, ...others] = shared;
    const where = others.length > 0 ? `${first} and ${count(others.length, "other file")}` : first;
    const left = first ? ` Some changes in ${where} were not staged, because the same lines have other edits.` : "";
    toast({ text: `Staged the chat's changes to ${count(files.length, "file")}.${left}`, stays: shared.length > 0 });
  });
}

export function draftMessage(checkout: Checkout) {
  focusOn("git");
  whileBusy(checkout, "draft", async () => {
    const before = commitMessage(checkout);
    if (!(await withGit(checkout, () => hasStaged(checkout, "draft")))) return;
    const drafted = await checkout.api.draftCommitMessage(useChats.get(checkout).active, before);
    const replaced = commitMessage(checkout);
    setCommitMessage(checkout, drafted);
    if (replaced.trim()) {
      toast({
        text: "The draft replaced your message.",
        action: { label: "Undo", run: () => setCommitMessage(checkout, replaced) },
      });
    }
  });
}

/** An empty box gets the last commit's message. Turning amend off removes it again, unless it was edited. */
export function setAmend(checkout: Checkout, amend: boolean) {
  if (!amend) return offerMessage(checkout);
  useOffer.set(checkout, { amend });
  return withGit(checkout, async () => {
    const [last] = await checkout.api.gitLog(1);
    if (!last) {
      offerMessage(checkout);
      throw new Error("there is no commit to amend yet");
    }
    if (useOffer.get(checkout).amend) useOffer.set(checkout, { text: last.message });
  });
}
