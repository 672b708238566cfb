// What the user asks of git.
import { create } from "zustand";
import { api, explain, type Target } from "../../api";
import { useChats } from "../../state/chats";
import { refreshGit, useGit } from "../../state/git";
import { focusOn, useLayout } from "../../state/layout";
import { ask, choose, dismissToast, toast } from "../../state/overlays";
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

export const useGitWork = create<GitWork>(() => ({}));

export function failureOf(error: unknown): Failure {
  const [first, ...rest] = (error instanceof Error ? error.message : String(error)).split("\n");
  return { summary: explain(first), output: rest.join("\n").trim() };
}

function report(error: unknown): undefined {
  useGitWork.setState({ failure: failureOf(error) });
  // A hook may fail minutes later, so the focus stays where the user has taken it.
  useLayout.setState({ sidebar: true, sidebarTab: "git" });
}

let queue: Promise<unknown> = Promise.resolve();

/** Runs steps in order, each on the status that the last one left. A failure shows in the Git tab. */
export function withGit<T>(step: () => Promise<T>): Promise<T | undefined> {
  const done = queue.then(async () => {
    useGitWork.setState({ failure: undefined });
    const result = await step().catch(report);
    await refreshGit();
    return result;
  });
  queue = done;
  return done;
}

export const createRepository = () => withGit(() => api.gitInit());

/** Its Undo is good only while that discard is the last. */
let discardToast = 0;

export type Verb = "stage" | "unstage" | "discard" | "resolve";

const inFolder = (path: string) => isWithin(root, path);

/** A hunk is staged as its diff shows it, so only whole files need saving. */
function saveTargets(targets: Target[], confirm: string, other?: string) {
  const concerns = (path: string) => targets.some((target) => target.path === path && !target.hunk);
  const text = "Git sees only what is saved, and these files have unsaved edits.";
  return saveFirst(targets.length > 0 ? concerns : inFolder, { text, confirm, other });
}

/** With no targets, each but resolve applies to its whole area. */
export const verbs: Record<Verb, (targets: Target[]) => Promise<void>> = {
  async stage(targets) {
    if (await saveTargets(targets, "Save and stage", "Stage without saving")) await api.gitStage(targets);
  },
  unstage: (targets) => api.gitUnstage(targets),
  async discard(targets) {
    const question = {
      title: "Discard all changes?",
      text: `${count(useGit.getState().status?.unstaged.total ?? 0, "file")} will lose what is not staged, and untracked files will be deleted. You can undo this.`,
      confirm: "Discard all",
    };
    if (targets.length === 0 && !(await ask(question))) return;
    const files = await api.gitDiscard(targets);
    const [only] = targets;
    const what = only
      ? `${only.hunk ? "a hunk of" : "the changes to"} ${only.path}`
      : `the changes to ${count(files, "file")}`;
    discardToast = toast({ text: `Discarded ${what}.`, action: { label: "Undo", run: undoDiscard } });
  },
  async resolve(targets) {
    if (!(await saveTargets(targets, "Save and mark resolved"))) return;
    for (const { path } of targets) {
      const question = {
        title: "It still has conflict markers",
        text: `Mark ${path} as resolved all the same?`,
        confirm: "Mark resolved",
      };
      if ((await api.gitResolve(path, false)) && (await ask(question))) await api.gitResolve(path, true);
    }
  },
};

export const act = (verb: Verb, ...targets: Target[]) => withGit(() => verbs[verb](targets));

export function undoDiscard() {
  dismissToast(discardToast);
  return withGit(async () => {
    const items = await api.gitUndoDiscard(false);
    const text = "These files have changed since the discard. Undoing once more brings those changes back.";
    if (items.length > 0 && (await ask({ title: "Overwrite later changes?", text, items, confirm: "Overwrite" })))
      await api.gitUndoDiscard(true);
  });
}

function whileBusy(busy: GitWork["busy"], work: () => Promise<unknown>) {
  if (useGitWork.getState().busy) return;
  useGitWork.setState({ busy });
  work()
    .catch(report)
    .finally(() => useGitWork.setState({ busy: undefined }));
}

/** Offers to stage everything when nothing is staged, and reports whether to go on. */
async function hasStaged(next: "commit" | "draft"): Promise<boolean> {
  if (useGit.getState().status?.staged.total) return true;
  const saved = await saveTargets([], "Save", "Don't save");
  if (!saved) return false;
  if (saved.length > 0) await refreshGit();
  const { status } = useGit.getState();
  if (!status?.unstaged.total) return true;
  const answer = await choose({
    title: "Nothing is staged",
    text: `Stage the changes to ${count(status.unstaged.total, "file")}?`,
    confirm: `Stage all and ${next}`,
    // A merge that keeps only this branch's side has nothing to stage.
    other: status.operation && next === "commit" ? "Commit without them" : undefined,
  });
  if (answer === true) await api.gitStage([]);
  return answer !== false;
}

/** Offers to add the unsaved edits of staged files, and reports whether to go on. */
async function hasStagedEdits(): Promise<boolean> {
  const staged = new Set(useGit.getState().status?.staged.files?.map(({ path }) => path));
  const saved = await saveFirst((path) => staged.has(path), {
    text: "These staged files have unsaved edits. To commit those too, the files are saved and staged in full.",
    confirm: "Save, stage and commit",
    other: "Commit without them",
  });
  if (saved?.length) await api.gitStage(saved.map((path) => ({ path })));
  return saved !== undefined;
}

async function commitStaged() {
  const [message, { amend }] = [commitMessage(), useOffer.getState()];
  if (!message.trim()) throw new Error("write a commit message first");
  if (!(await hasStagedEdits()) || !(amend || (await hasStaged("commit")))) return;
  await api.gitCommit(message, amend);
  if (commitMessage() === message) setCommitMessage("");
  useOffer.setState({ amend: false });
}

export const commit = () => whileBusy("commit", () => withGit(commitStaged));

export function draftMessage() {
  focusOn("git");
  whileBusy("draft", async () => {
    const before = commitMessage();
    if (!(await withGit(() => hasStaged("draft")))) return;
    const drafted = await api.draftCommitMessage(useChats.getState().active, before);
    const replaced = commitMessage();
    setCommitMessage(drafted);
    if (replaced.trim()) {
      toast({
        text: "The draft replaced your message.",
        action: { label: "Undo", run: () => setCommitMessage(replaced) },
      });
    }
  });
}

/** An empty box takes the last commit's message, and gives it up again unless it was edited. */
export function setAmend(amend: boolean) {
  if (!amend) return offerMessage();
  useOffer.setState({ amend });
  return withGit(async () => {
    const [last] = await api.gitLog(1);
    if (!last) {
      offerMessage();
      throw new Error("there is no commit to amend yet");
    }
    if (useOffer.getState().amend) useOffer.setState({ text: last.message });
  });
}
