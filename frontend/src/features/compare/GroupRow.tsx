import type { Candidate } from "../../api";
import type { AgentStatus } from "../../state/agents";
import { useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { describeGroup, useCandidates } from "../../state/comparisons";
import { dollars } from "../../ui/amounts";
import { showCandidate } from "./actions";

interface Props {
  /** The candidate that the row opens: the one that most needs the user's attention. */
  lead: Candidate;
  standing: AgentStatus;
}

/** A whole comparison, in the Agents list. */
export function GroupRow({ lead, standing }: Props) {
  const checkout = useCheckout();
  const group = useCandidates(({ all }) => all).filter((candidate) => candidate.group === lead.group);
  const { list, active } = useChats();
  const chats = list.filter(({ id }) => group.some(({ chat }) => chat === id));
  const costs = group.flatMap(({ cost }) => cost ?? []);
  const details = [
    chats.find(({ needs }) => needs)?.needs,
    describeGroup(group, chats.filter(({ running }) => running).length),
    costs.length > 0 && dollars(costs.reduce((sum, cost) => sum + cost)),
  ]
    .filter(Boolean)
    .join(" · ");
  const open = group.find(({ chat }) => chat === active);
  return (
    <button
      type="button"
      className="list-row agent-row"
      data-standing={standing}
      aria-current={open !== undefined}
      title={`${lead.title}\n${details}`}
      onClick={() => showCandidate(checkout, standing === "Needs attention" ? lead : (open ?? lead))}
    >
      <span className="agent-dot" />
      <span className="clip">{lead.title}</span>
      <span className="pill">best of {group.length}</span>
      <span className="agent-details clip dim">{details}</span>
    </button>
  );
}
