import "./worktrees.css";
import "../settings/settings.css";
import { useState } from "react";
import { explain, type Worktree } from "../../api";
import { useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { setDraft, useDrafts } from "../../state/drafts";
import { closeDialog, toast } from "../../state/overlays";
import { useWorktrees } from "../../state/worktrees";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Notice, Spinner } from "../../ui/Status";
import { Field, Input } from "../settings/fields";
import { listPaths, showGitOf, warnOfLeftOut } from "./actions";

export default function BranchDialog() {
  const worktree = useWorktrees(({ list, branching }) => list.find(({ name }) => name === branching));
  return worktree ? <BranchForm worktree={worktree} /> : null;
}

function BranchForm({ worktree }: { worktree: Worktree }) {
  const { project } = useCheckout();
  const { name } = worktree;
  const title = useChats(({ list }) => list.find((chat) => chat.worktree === name)?.title);
  const [branchKey, messageKey] = [`branch of ${name}`, `commit of ${name}`];
  const branch = useDrafts(({ texts }) => texts[branchKey] ?? "");
  const message = useDrafts(({ texts }) => texts[messageKey] ?? "");
  const [{ working, failure, conflicts, others = [] }, setOutcome] = useState<{
    working?: boolean;
    failure?: string;
    conflicts?: string[];
    others?: string[];
  }>({});

  async function create() {
    const request = { branch: branch.trim() || name, message: message.trim() || title || name };
    setOutcome({ working: true });
    const made = await project.api.createWorktreeBranch(name, { ...request, include_mine: Boolean(conflicts) });
    const { conflicts: built, mine } = made;
    if (built) return setOutcome({ conflicts: built, others: mine?.filter((path) => !built.includes(path)) });
    for (const key of [branchKey, messageKey]) setDraft(project, key, "");
    closeDialog();
    warnOfLeftOut("These changes were not committed", made.left_out);
    const action = { label: "Show in Git", run: () => showGitOf(project, worktree) };
    toast({ text: `Created the branch ${request.branch}.`, action });
  }

  return (
    <Dialog title="Create a branch" onClose={closeDialog}>
      <form
        className="branch-form"
        onSubmit={(event) => {
          event.preventDefault();
          if (!working) create().catch((error) => setOutcome({ failure: explain(error) }));
        }}
      >
        <p className="dim">The work in {name} is committed to a new branch, without your own uncommitted changes.</p>
        <Field label="Branch name">
          <Input
            data-autofocus
            label="Branch name"
            placeholder={name}
            value={branch}
            onChange={(value) => setDraft(project, branchKey, value)}
          />
        </Field>
        <Field label="Commit message">
          <Input
            label="Commit message"
            placeholder={title ?? name}
            value={message}
            onChange={(value) => setDraft(project, messageKey, value)}
          />
        </Field>
        {failure && <Notice tone="error">{failure}</Notice>}
        {conflicts && (
          <Notice tone="error">
            The work builds on your uncommitted changes in {listPaths(conflicts)}, so no branch was created.
            {others.length > 0 && ` Including them also commits your changes in ${listPaths(others)}.`}
          </Notice>
        )}
        <div className="dialog-actions">
          <Button onClick={closeDialog}>{working ? "Close" : "Cancel"}</Button>
          <Button type="submit" look="primary" aria-busy={working}>
            {working && <Spinner />} {conflicts ? "Include my changes" : "Create"}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
