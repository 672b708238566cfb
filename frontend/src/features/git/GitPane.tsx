import { useCheckout } from "../../state/checkout";
import "./git.css";
import { CircleAlert, GitBranch, Undo2 } from "lucide-react";
import { useRef } from "react";
import { refreshGit, useGit } from "../../state/git";
import { useFocusRequest } from "../../state/layout";
import { Button } from "../../ui/Button";
import { Empty, Loading, Notice } from "../../ui/Status";
import { createRepository, undoDiscard, useGitWork } from "./actions";
import { CommitBox } from "./CommitBox";
import { GitFailure } from "./GitFailure";
import { GitList } from "./GitList";
import { SyncBar } from "./SyncBar";

export default function GitPane() {
  const checkout = useCheckout();
  const failure = useGitWork((work) => work.failure);
  const { status, error } = useGit();
  const hasList = status?.repository && !error;
  return (
    <section className="pane git-pane" aria-label="Git">
      {hasList && !status.no_git && <SyncBar status={status} />}
      {hasList && !status.no_git && <CommitBox status={status} />}
      {hasList && status.no_git && (
        <Notice>Git is not installed, so this view is read-only. Install Git to stage and commit.</Notice>
      )}
      {failure && <GitFailure {...failure} />}
      {hasList ? <GitList status={status} /> : <NoList />}
      {hasList && status.can_undo && (
        <Button look="quiet" onClick={() => undoDiscard(checkout)}>
          <Undo2 /> Undo the last discard
        </Button>
      )}
    </section>
  );
}

function NoList() {
  const checkout = useCheckout();
  const { status, error } = useGit();
  if (error) {
    return (
      <Empty icon={CircleAlert} title="Git cannot read this folder" hint={error}>
        <FirstButton label="Try again" run={() => refreshGit(checkout)} />
      </Empty>
    );
  }
  if (!status) return <Loading />;
  if (status.no_git) {
    return (
      <Empty icon={GitBranch} title="Git is not installed" hint="Install Git to use source control in this folder.">
        <FirstButton label="Refresh" run={() => refreshGit(checkout)} />
      </Empty>
    );
  }
  return (
    <Empty icon={GitBranch} title="No repository" hint="Create a Git repository to use source control in this folder.">
      <FirstButton label="Create a repository" run={() => createRepository(checkout)} />
    </Empty>
  );
}

function FirstButton({ label, run }: { label: string; run: () => unknown }) {
  const button = useRef<HTMLButtonElement>(null);
  useFocusRequest("git", () => button.current?.focus());
  return (
    <Button ref={button} onClick={run}>
      {label}
    </Button>
  );
}
