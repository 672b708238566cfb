// What the user asks of git.
import { create } from "zustand";
import { api, explain, type Target } from "../../api";
import { useChats } from "../../state/chats";
import { setDraft, useDrafts } from "../../state/drafts";
import { refreshGit, useGit } from "../../state/git";
import { focusOn, useLayout } from "../../state/layout";
import { ask, dismissToast, toast } from "../../state/overlays";
import { count } from "../../ui/format";

/** The commit message is kept among the chats' drafts, and so survives a restart. */
const messageKey = "commit";

export interface Failure {
  summary: string;
  /** What git and its hooks printed. */
  output: string;
}

interface GitWork {
  busy?: "commit" | "draft";
  amend: boolean;
  failure?: Failure;
}

export const useGitWork = create<GitWork>(() => ({ amend: false }));

export const useCommitMessage = () => useDrafts(({ texts }) => texts[messageKey] ?? "");
export const setCommitMessage = (text: string) => setDraft(messageKey, text);
const commitMessage = () => useDrafts.getState().texts[messageKey] ?? "";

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

/** With no targets, each but resolve applies to its whole area. */
export const verbs: Record<Verb, (targets: Target[]) => Promise<void>> = {
  stage: (targets) => api.gitStage(targets),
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
async function hasStaged(confirm: string): Promise<boolean> {
  const { status } = useGit.getState();
  if (!status || status.staged.total > 0 || status.unstaged.total === 0) return true;
  const text = `Stage the changes to ${count(status.unstaged.total, "file")}?`;
  if (!(await ask({ title: "Nothing is staged", text, confirm }))) return false;
  await api.gitStage([]);
  return true;
}

async function commitStaged() {
  const [message, { amend }] = [commitMessage(), useGitWork.getState()];
  if (!message.trim()) throw new Error("write a commit message first");
  if (!amend && !useGit.getState().status?.operation && !(await hasStaged("Stage all and commit"))) return;
  await api.gitCommit(message, amend);
  if (commitMessage() === message) setCommitMessage("");
  useGitWork.setState({ amend: false });
}

export const commit = () => whileBusy("commit", () => withGit(commitStaged));

export function draftMessage() {
  focusOn("git");
  whileBusy("draft", async () => {
    const before = commitMessage();
    if (!(await withGit(() => hasStaged("Stage all and draft")))) return;
    const drafted = await api.gitDraft(useChats.getState().active, before);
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
  useGitWork.setState({ amend });
  withGit(async () => {
    const [last] = await api.gitLog(1);
    if (!last) {
      useGitWork.setState({ amend: false });
      throw new Error("there is no commit to amend yet");
    }
    if (commitMessage() === (amend ? "" : last.message)) setCommitMessage(amend ? last.message : "");
  });
}
