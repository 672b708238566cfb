import { CircleAlert, CircleCheck, GitCompareArrows, ListFilter, Undo2 } from "lucide-react";
import type { PendingFile } from "../../api";
import { useCheckout } from "../../state/checkout";
import { decideAll, undoDecision } from "../../state/decisions";
import { useGit } from "../../state/git";
import { showBranch, showChanges } from "../../state/gitDiff";
import { focusOn } from "../../state/layout";
import { refreshReview, showAllChanges, stops, toggleLastTurn, useReview, useShown } from "../../state/review";
import { unappliedFiles, useWorktrees } from "../../state/worktrees";
import { Boundary } from "../../ui/Boundary";
import { Button, IconButton } from "../../ui/Button";
import { count } from "../../ui/format";
import { lazy } from "../../ui/lazy";
import { Empty, Loading } from "../../ui/Status";
import { FindBugs, FindingsStrip } from "./Findings";
import { pendingSource } from "./pending";
import { SideBySide } from "./SideBySide";
import { BulkOutput, Narrowed, Warnings } from "./Strips";
import { useReviewKeys } from "./useReviewKeys";
import "./review.css";

const DiffList = lazy(() => import("./DiffList"));

export function ReviewPane() {
  const { all, single, bulk } = useShown();
  const keys = useReviewKeys();
  return (
    <section className="pane review" aria-label="Review" tabIndex={-1} {...keys}>
      <Toolbar files={all} />
      <Warnings />
      <Narrowed />
      <FindingsStrip files={single} />
      {(single.length > 0 || bulk.length === 0) && <Body files={single} />}
      <BulkOutput groups={bulk} />
    </section>
  );
}

function Toolbar({ files }: { files: PendingFile[] }) {
  const checkout = useCheckout();
  const undo = useReview((review) => review.pending?.undo);
  const anyPending = useReview((review) => review.pending?.files !== undefined);
  const lastTurnOnly = useReview((review) => review.lastTurnOnly);
  const hunks = files.reduce((sum, file) => sum + stops(file), 0);
  return (
    <div className="bar review-bar">
      <h2>Review</h2>
      <span className="grow clip dim" role="status">
        {files.length > 0 && `${count(files.length, "file")}, ${count(hunks, "hunk")} left`}
      </span>
      {undo && <IconButton icon={Undo2} label={`Undo: ${undo}`} shortcut="U" onClick={() => undoDecision(checkout)} />}
      {anyPending && (
        <Button
          look="quiet"
          aria-label="Last turn only"
          title="Only the open chat's last turn"
          aria-pressed={lastTurnOnly}
          onClick={() => toggleLastTurn(checkout)}
        >
          <ListFilter /> <span className="when-wide">Last turn</span>
        </Button>
      )}
      {files.length > 0 && (
        <>
          <SideBySide />
          <FindBugs />
          <Button onClick={() => decideAll(checkout, "reject")}>Reject all</Button>
          <Button look="primary" shortcut="Mod+Enter" onClick={() => decideAll(checkout, "accept")}>
            Accept all
          </Button>
        </>
      )}
    </div>
  );
}

function Body({ files }: { files: PendingFile[] }) {
  const checkout = useCheckout();
  const error = useReview((review) => review.error);
  const pending = useReview((review) => review.pending);
  const lastTurnOnly = useReview((review) => review.lastTurnOnly);
  const unapplied = useWorktrees((worktrees) => unappliedFiles(worktrees, checkout.path));
  if (error) {
    return (
      <Empty icon={CircleAlert} title="Cannot list the changes" hint={error}>
        <Button onClick={() => refreshReview(checkout)}>Try again</Button>
      </Empty>
    );
  }
  if (!pending) return <Loading />;
  if (files.length > 0) {
    return (
      <Boundary>
        <DiffList files={files} source={pendingSource(checkout)} />
      </Boundary>
    );
  }
  if (pending.files) {
    return (
      <Empty
        icon={ListFilter}
        title={lastTurnOnly ? "No changes to review from this chat's last turn" : "No changes match this filter"}
        hint="Other changes still need review."
      >
        <Button onClick={() => showAllChanges(checkout)}>Show them</Button>
      </Empty>
    );
  }
  if (unapplied > 0) return <Unapplied files={unapplied} />;
  const hint =
    "Every change that the agent makes, by an edit or by a command, appears here for you to accept or reject.";
  return (
    <Empty icon={pending.undo ? CircleCheck : GitCompareArrows} title="Nothing to review" hint={hint}>
      {pending.undo && <GoToGit />}
    </Empty>
  );
}

/** Work that is not pending still counts in a worktree: it was accepted, made by hand, or came with a fork. */
function Unapplied({ files }: { files: number }) {
  const checkout = useCheckout();
  const uncommitted = useGit(({ marks }) => marks.size > 0);
  // Once it has a branch, what is left uncommitted is mostly the user's own work.
  const branched = useWorktrees(({ list }) => list.some(({ path, branch }) => path === checkout.path && branch));
  const show = () => (uncommitted && !branched ? showChanges(checkout, "unstaged") : showBranch(checkout));
  const hint = `This worktree's changes to ${count(files, "file")} are not applied to the main folder.`;
  return (
    <Empty icon={GitCompareArrows} title="Nothing to review" hint={hint}>
      <Button onClick={show}>Show the changes</Button>
    </Empty>
  );
}

/** What follows a review. */
function GoToGit() {
  const uncommitted = useGit(({ marks }) => marks.size > 0);
  return (
    uncommitted && (
      <Button shortcut="Ctrl+Shift+G" onClick={() => focusOn("git")}>
        Continue to commit
      </Button>
    )
  );
}
