import { Sparkles } from "lucide-react";
import { useEffect, useEffectEvent, useRef } from "react";
import { api, type GitStatus } from "../../api";
import { useFocusRequest } from "../../state/layout";
import { showError } from "../../state/overlays";
import { Button, IconButton } from "../../ui/Button";
import { isShortcut, shortcutLabel } from "../../ui/keys";
import { Notice, Spinner } from "../../ui/Status";
import { TextArea } from "../../ui/TextArea";
import { commit, draftMessage, setAmend, setCommitMessage, useCommitMessage, useGitWork } from "./actions";

export function CommitBox({ status }: { status: GitStatus }) {
  const message = useCommitMessage();
  const { busy, amend } = useGitWork();
  const box = useRef<HTMLTextAreaElement>(null);
  useFocusRequest("git", () => box.current?.focus());
  // A merge's own message is offered for as long as the merge lasts.
  const swap = useEffectEvent((from: string, to: string) => message === from && setCommitMessage(to));
  const proposed = useRef("");
  useEffect(() => {
    swap(proposed.current, status.message ?? "");
    proposed.current = status.message ?? "";
  }, [status.message]);

  const hasChanges = status.staged.total + status.unstaged.total > 0;
  const mayCommit = message.trim() !== "" && status.conflicts.total === 0 && (hasChanges || amend || status.operation);
  const warning = warningFor(status, amend);
  return (
    <div className="commit-box">
      <TextArea
        ref={box}
        className="input"
        aria-label="Commit message"
        placeholder={`Message (${shortcutLabel("Mod+Enter")} to commit)`}
        value={message}
        onValue={setCommitMessage}
        onEnter={commit}
        // A plain Enter starts the message's body.
        onKeyDown={(press) => {
          if (!isShortcut(press, "Mod+Enter")) return;
          press.preventDefault();
          commit();
        }}
      />
      {busy === "commit" ? (
        <div className="row">
          <Spinner />
          <span className="grow clip dim" role="status">
            Committing…
          </span>
          <Button onClick={() => api.gitStop().catch(showError)}>Stop</Button>
        </div>
      ) : (
        <div className="row">
          <Button look="primary" className="commit-button" disabled={!mayCommit || busy !== undefined} onClick={commit}>
            Commit
          </Button>
          {status.head && (amend || status.operation !== "merge") && (
            <Button
              look="quiet"
              title="Add to the last commit, or reword it"
              aria-pressed={amend}
              onClick={() => setAmend(!amend)}
            >
              Amend
            </Button>
          )}
          {busy === "draft" ? (
            <span className="icon-button">
              <Spinner />
            </span>
          ) : (
            <IconButton icon={Sparkles} label="Draft a message" disabled={!hasChanges} onClick={draftMessage} />
          )}
        </div>
      )}
      {warning && <Notice>{warning}</Notice>}
    </div>
  );
}

function warningFor({ operation, conflicts, branch, upstream, ahead }: GitStatus, amend: boolean): string | undefined {
  if (operation === "rebase") {
    return `A rebase is under way. ${conflicts.total > 0 ? "Resolve the conflicts, then run" : "Run"} git rebase --continue in a terminal.`;
  }
  if (operation) {
    return `A ${operation} is under way. ${conflicts.total > 0 ? "Resolve the conflicts, then commit" : "Commit"} to finish it.`;
  }
  if (amend && upstream && !ahead)
    return `The last commit is on ${upstream} already. Amending it will need a forced push.`;
  return branch ? undefined : "You are on no branch. Create one to keep what you commit.";
}
