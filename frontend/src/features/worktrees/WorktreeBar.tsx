import "./worktrees.css";
import { Ellipsis } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import type { Worktree } from "../../api";
import { useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { useReview } from "../../state/review";
import { useWork, useWorktrees } from "../../state/worktrees";
import { Button, IconButton } from "../../ui/Button";
import { count } from "../../ui/format";
import { useDropMenu } from "../../ui/Menu";
import { Counts, Spinner } from "../../ui/Status";
import { applyWorktree, createBranch, removeWorktree, restoreWorktree, reviewInFolder, showGitOf } from "./actions";
import { SetupOutput } from "./SetupOutput";

/** Above the message box of a chat in a worktree: the worktree's changes, and its actions. */
export default function WorktreeBar({ worktree }: { worktree: Worktree }) {
  const checkout = useCheckout();
  const { name, removed } = worktree;
  const busy = useWorktrees((worktrees) => worktrees.busy[name]);
  const [showsSetup, setShowsSetup] = useState(false);
  return (
    <section className="worktree-bar" aria-label="Worktree">
      {!removed && <SetupOutput worktree={worktree} asked={showsSetup} onHide={() => setShowsSetup(false)} />}
      {busy ? (
        <p className="row dim" role="status">
          <Spinner /> {busy}…
        </p>
      ) : removed ? (
        <div className="row">
          <span className="grow dim">The worktree {name} was removed. Restore it to continue.</span>
          <Button look="primary" onClick={() => restoreWorktree(checkout, worktree)}>
            Restore
          </Button>
        </div>
      ) : (
        <WorktreeActions worktree={worktree} onShowSetup={() => setShowsSetup(true)} />
      )}
    </section>
  );
}

function WorktreeActions({ worktree, onShowSetup }: { worktree: Worktree; onShowSetup: () => void }) {
  const { project } = useCheckout();
  const { name, branch, setup, applied_ms } = worktree;
  const work = useWork([worktree])[name];
  const running = useChats(({ list }) => list.some((chat) => chat.running && chat.worktree === name));
  const inReview = useStore(useReview.of(project), ({ pending }) =>
    pending?.files?.some(({ sources }) => sources?.some(({ chat }) => chat === worktree.chat)),
  );
  const items = [
    setup && { label: "Show the setup output", run: onShowSetup },
    applied_ms && !branch && { label: "Create branch", run: () => createBranch(project, worktree) },
    applied_ms && {
      label: "Apply everything again",
      meaning: "Also reapplies the changes that you rejected in the main folder",
      run: () => applyWorktree(project, worktree, true),
    },
    {
      label: "Remove the worktree",
      meaning: "Its work is saved, and it can be restored",
      run: () => removeWorktree(project, worktree),
    },
  ].filter((item) => typeof item === "object");
  const label = "More worktree actions";
  const [button, menu] = useDropMenu({ label, groups: [items], side: "top", align: "end" });
  if (running) return <p className="row dim">Working in {name}. You can apply its work afterwards.</p>;
  const hasWork = typeof work === "object" && work.files > 0;
  const empty = applied_ms ? "Applied to the main folder" : "No changes yet";
  return (
    <div className="row">
      <span className="grow clip dim" title={typeof work === "string" ? work : undefined}>
        {hasWork ? count(work.files, "file") : typeof work === "object" ? empty : work}{" "}
        {hasWork && <Counts {...work.lines} />}
      </span>
      {branch && <Button onClick={() => showGitOf(project, worktree)}>Show in Git</Button>}
      {hasWork && !branch && <Button onClick={() => createBranch(project, worktree)}>Create branch</Button>}
      {hasWork && (
        <Button
          look={branch ? undefined : "primary"}
          title="Merge this work into the main folder, as changes to review"
          onClick={() => applyWorktree(project, worktree)}
        >
          Apply
        </Button>
      )}
      {!hasWork && inReview && <Button onClick={() => reviewInFolder(project)}>Review in main folder</Button>}
      <IconButton icon={Ellipsis} label={label} {...button} />
      {menu}
    </div>
  );
}
