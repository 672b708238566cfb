import { ArrowDown, ArrowUp, CloudUpload, Ellipsis, GitPullRequest, RefreshCw } from "lucide-react";
import { useEffect } from "react";
import type { GitStatus, GitTracking } from "../../api";
import { useCheckout } from "../../state/checkout";
import { showBranch } from "../../state/gitDiff";
import { openDialog, useOverlays } from "../../state/overlays";
import { Button, IconButton } from "../../ui/Button";
import { count } from "../../ui/format";
import { type MenuItem, useDropMenu } from "../../ui/Menu";
import { fetchAll, forcePush, pull, push, refreshTracking, targetOf, useSync } from "./sync";
import { Transfer } from "./Transfer";

/** The top of the Git tab: what the branch can do with its remote. */
export function SyncBar({ status }: { status: GitStatus }) {
  const checkout = useCheckout();
  const { tracking = {}, running } = useSync();
  const isProposing = useOverlays(({ dialog }) => dialog === "pull-request");
  useEffect(() => void refreshTracking(checkout), [status.branch, status.head, status.ahead, status.behind]);
  useEffect(() => checkout.onEvent("git_changed", () => refreshTracking(checkout)), []);
  if (running) return <div className="sync-bar">{!isProposing && <Transfer />}</div>;

  const { remotes = [], can_propose } = tracking;
  const { branch, head, upstream, behind = 0, operation } = status;
  const isOnBranch = remotes.length > 0 && branch && head && !operation && tracking.branch === branch;
  return (
    <div className="sync-bar">
      <div className="row">
        {isOnBranch && upstream && (
          <Button title={`Pull from ${upstream}`} onClick={() => pull(checkout)}>
            <ArrowDown /> <span className="clip">Pull {behind > 0 && behind}</span>
          </Button>
        )}
        {isOnBranch && <PushButton tracking={tracking} />}
        <span className="grow clip dim">
          {tracking.branch ? remotes.length === 0 && "No remote" : !branch && !operation && "No branch to push"}
        </span>
        {remotes.length > 0 && <IconButton icon={RefreshCw} label="Fetch" onClick={() => fetchAll(checkout)} />}
        <MoreMenu status={status} tracking={tracking} />
      </div>
      {isOnBranch && can_propose && (
        <Button onClick={() => openDialog("pull-request")}>
          <GitPullRequest /> Create pull request
        </Button>
      )}
    </div>
  );
}

function PushButton({ tracking }: { tracking: GitTracking }) {
  const checkout = useCheckout();
  const { remotes = [], remote, tip, ahead = 0, behind = 0 } = tracking;
  const choices = remotes.map((name) => ({ label: name, run: () => push(checkout, name) }));
  const [chooser, menu] = useDropMenu({ label: "Publish to", groups: [choices] });
  if (!tip) {
    const direct = { title: `Publish the branch to ${remote}`, onClick: () => push(checkout) };
    return (
      <>
        <Button {...(remotes.length > 1 ? chooser : direct)}>
          <CloudUpload /> Publish
        </Button>
        {menu}
      </>
    );
  }
  const target = targetOf(tracking);
  const title = behind
    ? `${target} has commits that are not in your branch. Pull first.`
    : `Push ${count(ahead, "commit")} to ${target}`;
  return (
    <Button title={title} disabled={ahead === 0 || behind > 0} onClick={() => push(checkout)}>
      <ArrowUp /> <span className="clip">Push {ahead > 0 && ahead}</span>
    </Button>
  );
}

function MoreMenu({ status, tracking }: { status: GitStatus; tracking: GitTracking }) {
  const checkout = useCheckout();
  const items: MenuItem[] = [];
  if (status.head) items.push({ label: "Show the branch's changes", run: () => showBranch(checkout) });
  if (status.unstaged.total) items.push({ label: "Stage a chat's changes…", run: () => openDialog("stage-chat") });
  if (tracking.behind && tracking.ahead) items.push({ label: "Force push…", run: () => forcePush(checkout) });
  const [button, menu] = useDropMenu({ label: "More git actions", groups: [items], align: "end" });
  return (
    <>
      {items.length > 0 && <IconButton icon={Ellipsis} label="More git actions" {...button} />}
      {menu}
    </>
  );
}
