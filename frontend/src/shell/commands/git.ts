import type { Verb } from "../../features/git/actions";
import type { Checkout } from "../../state/checkout";
import { showBranch, showChanges } from "../../state/gitDiff";
import { focusOn } from "../../state/layout";
import { openDialog } from "../../state/overlays";
import type { Command } from "./command";

const actions = () => import("../../features/git/actions");

const action = (name: "commit" | "createRepository" | "draftMessage" | "undoDiscard") => async (checkout: Checkout) =>
  (await actions())[name](checkout);

const onAll = (verb: Verb) => async (checkout: Checkout) => (await actions()).act(checkout, verb);

async function amend(checkout: Checkout) {
  (await actions()).setAmend(checkout, true);
  focusOn("git");
}

const sync = (name: "fetchAll" | "pull" | "push" | "forcePush") => async (checkout: Checkout) =>
  (await import("../../features/git/sync"))[name](checkout);

export const gitCommands: Command[] = [
  { id: "show-git", title: "View: Git", shortcut: "Ctrl+Shift+G", run: () => focusOn("git") },
  { id: "git-commit", title: "Git: Commit", run: action("commit") },
  { id: "git-amend", title: "Git: Amend the last commit", run: amend },
  { id: "git-draft", title: "Git: Draft a commit message", run: action("draftMessage") },
  { id: "git-fetch", title: "Git: Fetch", run: sync("fetchAll") },
  { id: "git-pull", title: "Git: Pull", run: sync("pull") },
  { id: "git-push", title: "Git: Push", run: sync("push") },
  { id: "git-force-push", title: "Git: Force push", run: sync("forcePush") },
  { id: "git-pull-request", title: "Git: Create a pull request", run: () => openDialog("pull-request") },
  { id: "git-branches", title: "Git: Switch or create a branch", run: () => openDialog("branches") },
  {
    id: "git-show-unstaged",
    title: "Git: Show unstaged changes",
    run: (checkout) => showChanges(checkout, "unstaged"),
  },
  { id: "git-show-staged", title: "Git: Show staged changes", run: (checkout) => showChanges(checkout, "staged") },
  { id: "git-show-branch", title: "Git: Show the branch's changes", run: (checkout) => showBranch(checkout) },
  { id: "git-stage-all", title: "Git: Stage all", run: onAll("stage") },
  { id: "git-stage-chat", title: "Git: Stage a chat's changes", run: () => openDialog("stage-chat") },
  { id: "git-unstage-all", title: "Git: Unstage all", run: onAll("unstage") },
  { id: "git-discard-all", title: "Git: Discard all unstaged changes", run: onAll("discard") },
  { id: "git-undo-discard", title: "Git: Undo the last discard", run: action("undoDiscard") },
  { id: "git-init", title: "Git: Create a repository", run: action("createRepository") },
];
