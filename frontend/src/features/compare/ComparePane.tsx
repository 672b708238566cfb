import "./compare.css";
import { ArchiveRestore } from "lucide-react";
import { useLayoutEffect, useRef } from "react";
import type { Candidate, Chat, Worktree } from "../../api";
import type { Work } from "../../state/agents";
import { useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { describeGroup, resultOf, useCandidates, useOpenCandidate } from "../../state/comparisons";
import { useWork, useWorktrees } from "../../state/worktrees";
import { dollars } from "../../ui/amounts";
import { Button } from "../../ui/Button";
import { count, duration } from "../../ui/format";
import { narrowBelow } from "../../ui/narrow";
import { Counts, Empty, Loading, Spinner } from "../../ui/Status";
import { FindBugs } from "../review/Findings";
import { applyWorktree, createBranch, removeWorktree } from "../worktrees/actions";
import { showCandidate, stopAll } from "./actions";
import { CandidateWork } from "./CandidateWork";

const markNarrow = narrowBelow(560);

export default function ComparePane() {
  const candidate = useOpenCandidate();
  return candidate ? <Comparison open={candidate} /> : null;
}

function Comparison({ open }: { open: Candidate }) {
  const checkout = useCheckout();
  const pane = useRef<HTMLElement>(null);
  useLayoutEffect(() => markNarrow(pane.current), []);
  const group = useCandidates(({ all }) => all).filter((candidate) => candidate.group === open.group);
  const chats = useChats(({ list }) => list);
  const { list, busy } = useWorktrees();
  const worktrees = list.filter(({ name }) => group.some(({ worktree }) => worktree === name));
  const work = useWork(worktrees);
  const chatOf = ({ chat }: Candidate) => chats.find(({ id }) => id === chat);
  const worktreeOf = ({ worktree }: Candidate) => worktrees.find(({ name }) => name === worktree);
  const [own, ownWork, running] = [worktreeOf(open), work[open.worktree], Boolean(chatOf(open)?.running)];
  const hasWork = own && !own.removed && typeof ownWork === "object" && ownWork.files > 0;
  const working = group.filter((candidate) => chatOf(candidate)?.running).length;
  const others = worktrees.filter((worktree) => worktree !== own && !worktree.removed);
  const waits = running || busy[open.worktree] !== undefined;

  return (
    <section ref={pane} className="pane review compare" aria-label="Compare" tabIndex={-1}>
      <div className="bar review-bar">
        <h2>Compare</h2>
        <span className="grow" />
        {hasWork && (
          <>
            <FindBugs base={open.start} />
            {!own.branch && (
              <Button disabled={waits} onClick={() => createBranch(checkout, own)}>
                Create branch
              </Button>
            )}
            <Button look="primary" disabled={waits} onClick={() => applyWorktree(checkout, own)}>
              Apply to main
            </Button>
          </>
        )}
      </div>
      <div className="row compare-summary">
        <span className="grow clip dim" title={open.command}>
          <span role="status">{describeGroup(group, working)}</span>
          {open.command && " · Checked with "}
          {open.command && <code>{open.command}</code>}
        </span>
        {working > 0 && (
          <Button look="quiet" onClick={() => stopAll(checkout, group)}>
            Stop all
          </Button>
        )}
        {(own?.applied_ms || own?.branch) && others.length > 0 && working === 0 && (
          <Button
            look="quiet"
            title="Their work is saved, and they can be restored"
            onClick={() => removeWorktree(checkout, ...others)}
          >
            Remove the others
          </Button>
        )}
      </div>
      <div className="candidates">
        {group.map((candidate) => (
          <Card
            key={candidate.chat}
            candidate={candidate}
            chat={chatOf(candidate)}
            worktree={worktreeOf(candidate)}
            work={work[candidate.worktree]}
            current={candidate === open}
          />
        ))}
      </div>
      {own?.removed ? (
        <Empty
          icon={ArchiveRestore}
          title="Its worktree was removed"
          hint="Restore it from the chat to see its work."
        />
      ) : own?.path === checkout.path ? (
        <CandidateWork candidate={open} running={running} />
      ) : (
        <Loading />
      )}
    </section>
  );
}

interface CardProps {
  candidate: Candidate;
  chat?: Chat;
  worktree?: Worktree;
  work?: Work | string;
  current: boolean;
}

function Card({ candidate, chat, worktree, work, current }: CardProps) {
  const checkout = useCheckout();
  const { label, duration_ms, cost } = candidate;
  const { text, tone } = resultOf(candidate, chat);
  const size = !worktree?.removed && !chat?.running && typeof work === "object" ? work : undefined;
  const outcomeLabel = worktree?.removed ? "Removed" : worktree?.applied_ms && !size?.files ? "Applied" : "";
  const changes = outcomeLabel || (size && (size.files > 0 ? count(size.files, "file") : "No changes"));
  const spent = [duration_ms > 0 && duration(duration_ms), cost !== undefined && dollars(cost)].filter(Boolean);
  return (
    <button
      type="button"
      className="candidate"
      aria-pressed={current}
      title={label}
      onClick={() => showCandidate(checkout, candidate)}
    >
      <span className="row">
        <strong className="grow clip">{label}</strong>
        {chat?.running && !chat.waiting && <Spinner />}
      </span>
      <span className={tone ?? "dim"}>{text}</span>
      <small className="dim">
        {changes} {!outcomeLabel && size && <Counts {...size.lines} />}
        {changes && spent.length > 0 && " · "}
        {spent.join(" · ")}
      </small>
    </button>
  );
}
