import type { Chat, Worktree } from "../../api";
import type { AgentStatus, Work } from "../../state/agents";
import { openChat } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { age, count } from "../../ui/format";
import { Counts } from "../../ui/Status";

interface Props {
  chat: Chat;
  standing: AgentStatus;
  work?: Work;
  worktree?: Worktree;
  /** Its worktree has, or is getting, work that is not applied. */
  hasMore: boolean;
  current: boolean;
}

export function AgentRow({ chat, standing, work, worktree, hasMore, current }: Props) {
  const checkout = useCheckout();
  const place = worktree ? describe(worktree, hasMore) : standing !== "Earlier" && "This folder";
  const details = [chat.needs, chat.failed && "Failed", chat.agent, place].filter(Boolean).join(" · ");
  return (
    <button
      type="button"
      className="list-row agent-row"
      data-standing={chat.failed ? "Failed" : standing}
      aria-current={current}
      title={`${chat.title}\n${details}`}
      onClick={() => openChat(checkout, chat.id)}
    >
      <span className="agent-dot" />
      <span className="clip">{chat.title}</span>
      <span className="row agent-badges">
        {chat.pull_request && (
          <span className="pill" title={chat.pull_request.url}>
            PR {chat.pull_request.number}
          </span>
        )}
        {work && !chat.running ? <Size work={work} /> : <span className="dim">{age(chat.updated_ms)}</span>}
      </span>
      {details && <span className="agent-details clip dim">{details}</span>}
    </button>
  );
}

function describe({ name, removed, branch, applied_ms }: Worktree, hasMore: boolean) {
  if (branch) return `Branch ${branch}`;
  if (removed) return `${name} (removed)`;
  return applied_ms && !hasMore ? `${name} (applied)` : name;
}

function Size({ work: { files, lines } }: { work: Work }) {
  return lines?.added || lines?.removed ? <Counts {...lines} /> : <span className="dim">{count(files, "file")}</span>;
}
