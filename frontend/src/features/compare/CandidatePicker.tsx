import { Command } from "cmdk";
import { useEffect, useState } from "react";
import { useChatModel } from "../../state/chatModel";
import { isReady, refreshHostedAgents, useHostedAgents } from "../../state/hosted";
import { matchingAgents } from "../models/AgentGroups";
import { describeOffer, matching } from "../models/offers";
import { useOffers } from "../models/useOffers";

const maxRows = 60;

/** The models and installed agents that can join a comparison, each named as on the command line. */
export function CandidatePicker({ full, onPick }: { full: boolean; onPick: (candidate: string) => void }) {
  const providers = useChatModel(({ models }) => models?.providers) ?? [];
  const offers = useOffers(providers);
  const agents = useHostedAgents((state) => state.agents) ?? [];
  const [query, setQuery] = useState("");
  useEffect(() => void refreshHostedAgents(), []);
  const typed = query.trim();
  const listed = [
    ...matchingAgents(agents.filter(isReady), query).map(({ name, title }) => ({
      candidate: `agent:${name}`,
      name: title,
      facts: "agent",
    })),
    ...providers.flatMap((provider) =>
      matching(offers[provider]?.models ?? [], provider, query)
        .slice(0, maxRows)
        .map((offer) => ({
          candidate: `${offer.model}@${provider}`,
          name: offer.model,
          facts: [provider, describeOffer(offer)].filter(Boolean).join(" · "),
        })),
    ),
  ];
  const isUnlisted = /^[^\s,]+$/.test(typed) && !listed.some(({ name }) => name === typed);
  const unlisted = providers.map((at) => ({ candidate: `${typed}@${at}`, name: `Use “${typed}”`, facts: at }));
  const rows = isUnlisted ? [...listed, ...unlisted] : listed;
  const asking = providers.some((provider) => !offers[provider]);
  return (
    <Command className="candidate-picker" label="Add a model or agent" shouldFilter={false} vimBindings={false} loop>
      <Command.Input
        data-autofocus
        className="input"
        placeholder={full ? "You can compare up to four. Remove one to add another" : "Add a model or agent"}
        value={query}
        onValueChange={setQuery}
      />
      <Command.List label="Models and agents" onMouseDown={(press) => press.preventDefault()}>
        {rows.map(({ candidate, name, facts }) => (
          <Command.Item
            key={candidate}
            value={candidate}
            className="list-row"
            title={name}
            disabled={full}
            onSelect={() => {
              onPick(candidate);
              setQuery("");
            }}
          >
            <span className="grow clip">{name}</span>
            <small className="dim">{facts}</small>
          </Command.Item>
        ))}
      </Command.List>
      <Command.Empty className="dim">{asking ? "Loading models…" : "Type a model's name."}</Command.Empty>
    </Command>
  );
}
