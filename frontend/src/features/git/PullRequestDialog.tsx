import "./git.css";
import { Sparkles } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { explain, type PullRequestPlan, type PullRequestText } from "../../api";
import { useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { useGit } from "../../state/git";
import { closeDialog, showError, useOverlays } from "../../state/overlays";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { focusOnMount } from "../../ui/focus";
import { count } from "../../ui/format";
import { Notice, Spinner } from "../../ui/Status";
import { type Failure, failureOf } from "./actions";
import { BaseMenu } from "./BaseMenu";
import { GitFailure } from "./GitFailure";
import { draftText, openPullRequest, propose, storedText, storeText, useStoredText } from "./pullRequest";
import { refreshTracking, targetOf, useSync } from "./sync";
import { Transfer } from "./Transfer";

export default function PullRequestDialog() {
  const checkout = useCheckout();
  const branch = useGit(({ status }) => status?.branch);
  const [base, setBase] = useState("");
  const [plan, setPlan] = useState<PullRequestPlan>();
  const [failure, setFailure] = useState<Failure>();
  useEffect(() => {
    const life = new AbortController();
    const { signal } = life;
    setPlan(undefined);
    setFailure(undefined);
    refreshTracking(checkout);
    checkout
      .apiWith({ signal })
      .gitPlanPullRequest(useChats.get(checkout).active, base)
      .then(
        (planned) => signal.aborted || setPlan(planned),
        (error) => signal.aborted || setFailure(failureOf(error)),
      );
    return () => life.abort();
  }, [base, branch]);

  const existing = plan?.existing;
  return (
    <Dialog title="Create pull request" wide onClose={closeDialog}>
      {branch && (
        <div className="row">
          <code className="clip">{branch}</code>
          <span className="dim">into</span>
          <BaseMenu base={plan?.base ?? base} remoteOnly onChange={setBase} />
          <span className="grow clip dim">{plan && `${count(plan.commits, "commit")} · ${plan.repository}`}</span>
        </div>
      )}
      {failure && <GitFailure {...failure} />}
      {!plan && !failure && (
        <p className="row dim">
          <Spinner /> Loading the branch…
        </p>
      )}
      {existing && (
        <>
          <Notice>This branch already has pull request {existing.number}. A push adds your new commits to it.</Notice>
          <div className="dialog-actions">
            <Button ref={focusOnMount} look="primary" onClick={() => openPullRequest(existing).then(closeDialog)}>
              Open in browser
            </Button>
          </div>
        </>
      )}
      {plan && !existing && <Form plan={plan} />}
    </Dialog>
  );
}

interface Drafting {
  busy?: boolean;
  problem?: string;
  /** The text that is not in the form: the user's before the draft, or a draft that came while they typed. */
  other?: { label: string; text: PullRequestText };
}

/** Drafts at once, unless there is text from before. */
function useDrafting(plan: PullRequestPlan) {
  const checkout = useCheckout();
  const [drafting, setDrafting] = useState<Drafting>({});
  const life = useRef<AbortController>(undefined);
  function start() {
    life.current = new AbortController();
    const { signal } = life.current;
    setDrafting({ busy: true });
    draftText(checkout, plan, signal).then(
      (other) => signal.aborted || setDrafting({ other }),
      (error) =>
        signal.aborted || setDrafting({ problem: `The description could not be generated. ${explain(error)}` }),
    );
  }
  useEffect(() => {
    if (!storedText(checkout, plan.branch)) start();
    return () => life.current?.abort();
  }, []);
  function stop() {
    life.current?.abort();
    setDrafting({});
  }
  return { ...drafting, start, stop };
}

function Form({ plan }: { plan: PullRequestPlan }) {
  const checkout = useCheckout();
  const text = useStoredText(plan.branch) ?? plan.text;
  const edit = (change: Partial<PullRequestText>) => storeText(checkout, plan.branch, { ...text, ...change });
  const { busy, problem, other, start, stop } = useDrafting(plan);
  const [outcome, setOutcome] = useState<Failure | "working">();
  const { tracking, running } = useSync();
  const isDirty = useGit(({ status }) => status && status.staged.total + status.unstaged.total > 0);
  const working = outcome === "working";

  function submit(asDraft: boolean) {
    const isOpen = () => useOverlays.getState().dialog === "pull-request";
    stop();
    setOutcome("working");
    propose(checkout, plan, text, asDraft).then(
      (done) => (done && isOpen() ? closeDialog() : setOutcome(undefined)),
      (error) => (isOpen() ? setOutcome(failureOf(error)) : showError(error)),
    );
  }

  const notes = [
    tracking && (!tracking.tip || tracking.ahead) && `The branch is first pushed to ${targetOf(tracking)}.`,
    isDirty && "Uncommitted changes are not included.",
    plan.reason && `${explain(plan.reason)} You will finish in the browser.`,
  ].filter(Boolean);
  const isReady = text.title.trim() !== "" && !working;
  return (
    <>
      <input
        ref={focusOnMount}
        className="input pull-request-title"
        aria-label="Title"
        placeholder="Title"
        disabled={working}
        value={text.title}
        onChange={(change) => edit({ title: change.target.value })}
      />
      <textarea
        className="input pull-request-body"
        aria-label="Description"
        placeholder="Description"
        disabled={working}
        value={text.body}
        onChange={(change) => edit({ body: change.target.value })}
      />
      {problem && <Notice>{problem}</Notice>}
      {notes.length > 0 && <Notice>{notes.join(" ")}</Notice>}
      {outcome && !working && <GitFailure {...outcome} />}
      <Transfer />
      {!running && (
        <div className="dialog-actions">
          <Button look="quiet" disabled={busy || working} onClick={start}>
            {busy ? <Spinner /> : <Sparkles />} {busy ? "Writing…" : "Regenerate"}
          </Button>
          {other && (
            <Button
              look="quiet"
              onClick={() => {
                edit(other.text);
                stop();
              }}
            >
              {other.label}
            </Button>
          )}
          <span className="grow" />
          {plan.tool && (
            <Button disabled={!isReady} onClick={() => submit(true)}>
              Create as draft
            </Button>
          )}
          <Button look="primary" disabled={!isReady} onClick={() => submit(false)}>
            {working && <Spinner />} {plan.tool ? "Create" : "Continue in browser"}
          </Button>
        </div>
      )}
    </>
  );
}
