import { AppWindow, Bot, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import type { Subagent, ToolCall } from "../../api";
import { openSubagent } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { count, duration } from "../../ui/format";
import { ApprovalCard } from "../approvals/ApprovalCard";
import { WatchButton } from "../preview/WatchButton";
import { Pictures } from "../web/Pictures";

export default function SubagentCard({ call, agent, mark }: { call: ToolCall; agent: Subagent; mark: ReactNode }) {
  const checkout = useCheckout();
  const { chat = "", type, calls = 0, asking } = agent;
  const title = call.view.subject || "Subagent";
  const facts = [type, calls > 0 && count(calls, "call"), call.duration_ms && duration(call.duration_ms)];
  const idle = chat ? "Working" : "Waiting for another subagent to finish";
  const doing = asking ? "Waiting for you" : agent.activity || idle;
  const summary = call.status === "running" ? doing : call.error || call.view.output;
  const Icon = type === "browser-use" ? AppWindow : Bot;
  return (
    <section className="card subagent" aria-label={`Subagent: ${title}`}>
      <button
        type="button"
        className="card-row"
        title={`Open ${title}`}
        disabled={!chat}
        onClick={() => openSubagent(checkout, chat, title)}
      >
        <Icon className="dim" />
        <span className="grow">
          <span className="clip">{title}</span>
          <small className="clip dim">{facts.filter(Boolean).join(" · ")}</small>
          {summary && (
            <small className={call.error ? "removed" : "clip dim"}>{summary.slice(0, 300).split("\n")[0]}</small>
          )}
        </span>
        {mark}
        {chat && <ChevronRight className="dim" />}
      </button>
      <Pictures pictures={call.view.pictures} label="Screenshot" />
      {type === "browser-use" && chat && <WatchButton chat={chat} title={title} running={call.status === "running"} />}
      {asking?.tool?.approval && (
        <ApprovalCard
          key={`${asking.id} ${asking.tool.approval.reason}`}
          chat={chat}
          id={asking.id}
          approval={asking.tool.approval}
          view={asking.tool.view}
        />
      )}
    </section>
  );
}
