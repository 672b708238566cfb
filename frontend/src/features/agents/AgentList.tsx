import "./agents.css";
import { Bot } from "lucide-react";
import { useEffect, useMemo, useReducer } from "react";
import { useStore } from "zustand";
import { useShallow } from "zustand/react/shallow";
import type { Chat, Worktree } from "../../api";
import { agentStatuses, agentStatusOf, workByChat } from "../../state/agents";
import { useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { oneOfEachGroup, useCandidates } from "../../state/comparisons";
import { useDrafts } from "../../state/drafts";
import { openDialog } from "../../state/overlays";
import { useReview } from "../../state/review";
import { useWork, useWorktrees } from "../../state/worktrees";
import { Empty } from "../../ui/Status";
import { GroupRow } from "../compare/GroupRow";
import { AgentRow } from "./AgentRow";

const maxEarlier = 20;
const clockMs = 20_000;

export default function AgentList() {
  const { project } = useCheckout();
  const { active, unseen } = useChats();
  const list = useListed();
  const pending = useStore(useReview.of(project), (review) => review.pending?.files);
  const inFolder = useMemo(() => workByChat(pending), [pending]);
  const worktrees = useWorktrees(({ list }) => list);
  const inWorktrees = useWork(worktrees.filter(({ branch }) => !branch));
  const worktreeOf = (chat: Chat) => worktrees.find(({ name }) => name === chat.worktree);
  /** Work that has gone to a branch needs no more review here. */
  function unapplied(chat: Chat) {
    const worktree = worktreeOf(chat);
    const own = worktree?.chat === chat.id && !worktree.removed && !worktree.branch && inWorktrees[worktree.name];
    return typeof own === "object" && own.files > 0 ? own : undefined;
  }
  /** Applied work is pending in the main folder. */
  const workOf = (chat: Chat) => unapplied(chat) ?? inFolder.get(chat.id);
  const candidates = useCandidates(({ all }) => all);
  /** Once one candidate's work has been taken, the others need no review. */
  function statusFor(chat: Chat) {
    const own = worktreeOf(chat);
    const isTaken = ({ applied_ms, branch }: Worktree) => Boolean(applied_ms || branch);
    const hasLost = own?.group && !isTaken(own) && worktrees.some((each) => each.group === own.group && isTaken(each));
    return hasLost ? agentStatusOf(chat, []) : agentStatusOf(chat, unseen, workOf(chat));
  }
  const rows = oneOfEachGroup(list, candidates, (chat) => agentStatuses.indexOf(statusFor(chat)));
  useClock(list.some((chat) => chat.running));
  if (list.length === 0)
    return <Empty icon={Bot} title="No agents yet" hint="Send a message in the chat to start one." />;
  return (
    <div className="agent-list">
      {agentStatuses.map((standing) => {
        const chats = rows.filter((chat) => statusFor(chat) === standing);
        const shown = standing === "Earlier" ? chats.slice(0, maxEarlier) : chats;
        if (chats.length === 0) return null;
        return (
          <section key={standing} aria-label={standing}>
            <h3 className="list-heading">{standing}</h3>
            {shown.map((chat) => {
              const lead = candidates.find((candidate) => candidate.chat === chat.id);
              return lead ? (
                <GroupRow key={lead.group} lead={lead} standing={standing} />
              ) : (
                <AgentRow
                  key={chat.id}
                  chat={chat}
                  standing={standing}
                  work={workOf(chat)}
                  worktree={worktreeOf(chat)}
                  hasMore={Boolean(chat.running || unapplied(chat))}
                  current={chat.id === active}
                />
              );
            })}
            {shown.length < chats.length && (
              <button type="button" className="list-row dim" onClick={() => openDialog("history")}>
                Show all in History
              </button>
            )}
          </section>
        );
      })}
    </div>
  );
}

/** The chats, after those that have a worktree and a draft but no message yet, such as a fork of a first message. */
function useListed(): Chat[] {
  const started = useChats(({ list }) => list);
  const worktrees = useWorktrees(({ list }) => list);
  const drafted = useDrafts(useShallow(({ texts }) => worktrees.filter(({ chat }) => chat && texts[chat])));
  const unsent = drafted
    .filter(({ chat }) => !started.some(({ id }) => id === chat))
    .map(({ chat = "", name, used_ms }) => ({ id: chat, title: "New chat", worktree: name, updated_ms: used_ms }));
  return [...unsent, ...started];
}

/** Keeps the working chats' times current. */
function useClock(runs: boolean) {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0);
  useEffect(() => {
    if (!runs) return;
    const timer = setInterval(tick, clockMs);
    return () => clearInterval(timer);
  }, [runs]);
}
