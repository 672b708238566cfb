import { Sparkles } from "lucide-react";
import { useRef } from "react";
import type { GitStatus } from "../../api";
import { useCheckout } from "../../state/checkout";
import { useFocusRequest } from "../../state/layout";
import { showError } from "../../state/overlays";
import { useTabs } from "../../state/tabs";
import { Button, IconButton } from "../../ui/Button";
import { isShortcut, shortcutLabel } from "../../ui/keys";
import { Notice, Spinner } from "../../ui/Status";
import { TextArea } from "../../ui/TextArea";
import { abort, commit, continueRebase, draftMessage, setAmend, useGitWork } from "./actions";
import { setCommitMessage, useCommitMessage, useOffer } from "./message";

export function CommitBox({ status }: { status: GitStatus }) {
  const checkout = useCheckout();
  const message = useCommitMessage();
  const { busy } = useGitWork();
  const { amend } = useOffer();
  const box = useRef<HTMLTextAreaElement>(null);
  useFocusRequest("git", () => box.current?.focus());

  const hasUnsaved = useTabs(({ unsaved }) => unsaved.length > 0);
  const hasChanges = status.staged.total + status.unstaged.total > 0 || hasUnsaved;
  const mayCommit = message.trim() !== "" && status.conflicts.total === 0 && (hasChanges || amend || status.operation);
  const { operation } = status;
  const warning = warningFor(status, amend);
  return (
    <div className="commit-box">
      <TextArea
        ref={box}
        className="input"
        aria-label="Commit message"
        placeholder={`Message (${shortcutLabel("Mod+Enter")} to commit)`}
        value={message}
        onValue={(text) => setCommitMessage(checkout, text)}
        onEnter={() => commit(checkout)}
        // A plain Enter starts the message's body.
        onKeyDown={(press) => {
          if (!isShortcut(press, "Mod+Enter")) return;
          press.preventDefault();
          commit(checkout);
        }}
      />
      {busy === "commit" ? (
        <div className="row">
          <Spinner />
          <span className="grow clip dim" role="status">
            Committing…
          </span>
          <Button onClick={() => checkout.api.gitStop().catch(showError)}>Stop</Button>
        </div>
      ) : (
        <div className="row">
          <Button
            look="primary"
            className="commit-button"
            disabled={!mayCommit || busy !== undefined}
            onClick={() => commit(checkout)}
          >
            Commit
          </Button>
          {status.head && (amend || status.operation !== "merge") && (
            <Button
              look="quiet"
              title="Add to the last commit, or reword it"
              aria-pressed={amend}
              onClick={() => setAmend(checkout, !amend)}
            >
              Amend
            </Button>
          )}
          {busy === "draft" ? (
            <span className="icon-button">
              <Spinner />
            </span>
          ) : (
            <IconButton
              icon={Sparkles}
              label="Draft a message"
              disabled={!hasChanges}
              onClick={() => draftMessage(checkout)}
            />
          )}
        </div>
      )}
      {warning && <Notice>{warning}</Notice>}
      {operation && !busy && (
        <div className="row">
          {operation === "rebase" && (
            <Button disabled={status.conflicts.total > 0} onClick={() => continueRebase(checkout)}>
              Continue
            </Button>
          )}
          <Button onClick={() => abort(checkout, operation)}>Abort {operation}</Button>
        </div>
      )}
    </div>
  );
}

function warningFor({ operation, conflicts, branch, upstream, ahead }: GitStatus, amend: boolean): string | undefined {
  if (operation === "rebase") {
    return `A rebase is in progress. ${conflicts.total > 0 ? "Resolve the conflicts, then continue" : "Continue"} to finish it.`;
  }
  if (operation) {
    return `A ${operation} is in progress. ${conflicts.total > 0 ? "Resolve the conflicts, then commit" : "Commit"} to finish it.`;
  }
  if (amend && upstream && !ahead)
    return `The last commit is on ${upstream} already. Amending it will require a force push.`;
  return branch ? undefined : "You are not on a branch (detached HEAD). Create a branch to keep your commits.";
}
