// Fetching, pulling and pushing, and the questions that git asks meanwhile.
import type { Api, GitPrompt, GitPulled, GitTracking } from "../../api";
import { openChat, useChats } from "../../state/chats";
import type { Checkout } from "../../state/checkout";
import { refreshGit, useGit } from "../../state/git";
import { useLayout } from "../../state/layout";
import { ask, choose, dismissToast, showError, toast } from "../../state/overlays";
import { checkoutStore, loader } from "../../state/stores";
import { pathOfChat } from "../../state/worktrees";
import { count } from "../../ui/format";
import { afterTyping } from "../../ui/typing";
import { failureOf, report, useGitWork } from "./actions";

interface Sync {
  tracking?: GitTracking;
  running?: { label: string; began: number; stop: () => void };
  prompt?: GitPrompt;
  /** How many views on screen would show the prompt. */
  views: number;
}

export const useSync = checkoutStore<Sync>(() => ({ views: 0 }));

const isOnScreen = (checkout: Checkout) => pathOfChat(checkout, useChats.get(checkout).active) === checkout.path;

export const refreshTracking = loader(async (checkout) => {
  // The status says what is wrong with a repository that cannot be read.
  useSync.set(checkout, { tracking: await checkout.api.gitTracking().catch(() => undefined) });
});

export const targetOf = ({ remote, remote_branch }: GitTracking) => `${remote}/${remote_branch}`;

/** Reminds the user of a prompt while no view shows it. */
function remindOfPrompts(checkout: Checkout, signal: AbortSignal) {
  const chat = useChats.get(checkout).active;
  function run() {
    if (!isOnScreen(checkout)) openChat(checkout, chat);
    useLayout.setState({ sidebar: true, sidebarTab: "git" });
  }
  let reminder = 0;
  const stop = useSync.subscribe(checkout, ({ prompt, views }) => {
    dismissToast(reminder);
    if (prompt && views === 0)
      reminder = toast({ text: "Git is waiting for your answer.", stays: true, action: { label: "Show", run } });
  });
  signal.addEventListener("abort", () => {
    stop();
    dismissToast(reminder);
  });
}

async function followPrompts(checkout: Checkout, signal: AbortSignal) {
  remindOfPrompts(checkout, signal);
  const api = checkout.apiWith({ signal });
  for (let seen = 0; ; ) {
    const prompt = await api.gitNextPrompt(seen).catch(() => undefined);
    if (!prompt || signal.aborted) return;
    seen = prompt.id;
    useSync.set(checkout, { prompt: seen ? prompt : undefined });
  }
}

/** Runs a command that contacts a remote. It returns nothing if the user stopped it. */
export async function transfer<T>(
  checkout: Checkout,
  label: string,
  work: (api: Api) => Promise<T>,
): Promise<T | undefined> {
  if (useSync.get(checkout).running) throw new Error("git is still busy with a remote; wait for that, or stop it");
  const life = new AbortController();
  useGitWork.set(checkout, { failure: undefined });
  useSync.set(checkout, { running: { label, began: Date.now(), stop: () => life.abort() } });
  followPrompts(checkout, life.signal);
  try {
    return await work(checkout.apiWith({ signal: life.signal }));
  } catch (error) {
    if (life.signal.aborted) return undefined;
    throw error;
  } finally {
    life.abort();
    await Promise.all([refreshGit(checkout), refreshTracking(checkout)]);
    useSync.set(checkout, { running: undefined, prompt: undefined });
  }
}

/** Shows the Git tab, where the progress, the prompts and a failure appear. */
function inGitTab<Rest extends unknown[]>(action: (checkout: Checkout, ...rest: Rest) => Promise<void>) {
  return (checkout: Checkout, ...rest: Rest) => {
    useLayout.setState({ sidebar: true, sidebarTab: "git" });
    return action(checkout, ...rest).catch((error) => {
      if (isOnScreen(checkout)) return report(checkout, error);
      const failure = failureOf(error);
      useGitWork.set(checkout, { failure });
      showError(failure.summary);
    });
  };
}

export const fetchAll = inGitTab(async (checkout) => {
  if (await transfer(checkout, "Fetching…", (api) => api.gitFetch().then(() => true))) toast({ text: "Fetched." });
});

async function reconcile(checkout: Checkout, { upstream, commits }: GitPulled) {
  await new Promise<void>(afterTyping);
  const answer = await choose({
    title: "The branches have diverged",
    text: `${upstream} has ${count(commits, "commit")} that your branch does not, and you have local commits. Merge combines them with a merge commit. Rebase reapplies your commits on top.`,
    confirm: "Merge",
    other: "Rebase",
  });
  return answer
    ? transfer(checkout, "Pulling…", (api) => api.gitPull(answer === true ? "merge" : "rebase"))
    : undefined;
}

export const pull = inGitTab(async (checkout) => {
  const first = await transfer(checkout, "Pulling…", (api) => api.gitPull("configured"));
  const pulled = first?.diverged ? await reconcile(checkout, first) : first;
  // Conflicts show in the tab, with what to do next.
  if (!pulled || pulled.conflicts) return;
  const { upstream, commits } = pulled;
  toast({
    text: commits ? `Pulled ${count(commits, "commit")} from ${upstream}.` : `Already up to date with ${upstream}.`,
  });
});

/** Reports whether it was pushed. */
export const pushBranch = (checkout: Checkout, branch: string, more: { remote?: string; overwrite?: string } = {}) =>
  transfer(checkout, "Pushing…", (api) => api.gitPush({ branch, ...more }).then(() => true));

async function pushAndTell(checkout: Checkout, branch: string, more: { remote?: string; overwrite?: string }) {
  if (!(await pushBranch(checkout, branch, more))) return;
  const { tracking } = useSync.get(checkout);
  toast({ text: `Pushed ${branch}${tracking?.remote ? ` to ${tracking.remote}` : ""}.` });
}

export const push = inGitTab(async (checkout, remote?: string) => {
  await pushAndTell(checkout, useGit.get(checkout).status?.branch ?? "", { remote });
});

export const forcePush = inGitTab(async (checkout) => {
  const tracking = await checkout.api.gitTracking();
  const { branch, tip, behind } = tracking;
  if (!branch || !tip || !behind) throw new Error("a force push is not needed, as of the last fetch; use Push");
  const commits = await checkout.api.gitOverwritten(tip);
  const question = {
    title: `Overwrite ${targetOf(tracking)}?`,
    text: `It will lose ${count(behind, "commit")}. If anyone has pushed since your last fetch, nothing is overwritten.`,
    items: commits.map(({ id, message, author }) => `${id.slice(0, 7)} ${message.split("\n")[0]} (${author})`),
    confirm: "Force push",
  };
  if (await ask(question)) await pushAndTell(checkout, branch, { overwrite: tip });
});
