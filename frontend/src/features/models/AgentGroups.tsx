// The hosted agents' part of the model picker.
import { Command } from "cmdk";
import { Check } from "lucide-react";
import type { ChatAgent, HostedAgent, Option } from "../../api";
import { isReady } from "../../state/hosted";
import { hasWords } from "./offers";

export const matchingAgents = (agents: HostedAgent[], query: string) =>
  agents.filter(({ name, title }) => hasWords(`${title} ${name} agent`, query));

/** The models of the chat's agent, with the chosen one first. The empty id leaves the choice to the agent. */
export function agentModels({ title, offer }: ChatAgent, chosen: string, query: string): Option[] {
  const all = [{ id: "", label: `${title} default` }, ...(offer.models ?? [])];
  all.sort((a, b) => Number(b.id === chosen) - Number(a.id === chosen));
  return all.filter(({ id, label }) => hasWords(`${label} ${id} ${title}`, query));
}

interface ModelsProps {
  title: string;
  models: Option[];
  chosen: string;
  pick: (model: string) => void;
}

export function AgentModels({ title, models, chosen, pick }: ModelsProps) {
  if (models.length === 0) return null;
  return (
    <Command.Group heading={title} value="hosted models">
      {models.map(({ id, label }) => (
        <Command.Item key={id} value={`hosted model ${id}`} className="list-row" title={id} onSelect={() => pick(id)}>
          <span className="clip">{label}</span>
          {id === chosen && <Check className="accent" aria-label="In use" />}
        </Command.Item>
      ))}
    </Command.Group>
  );
}

export function Agents({ agents, pick }: { agents: HostedAgent[]; pick: (agent: HostedAgent) => void }) {
  if (agents.length === 0) return null;
  return (
    <Command.Group heading="Agents" value="hosted agents">
      {agents.map((agent) => (
        <Command.Item
          key={agent.name}
          value={`hosted agent ${agent.name}`}
          className="list-row"
          title={agent.problem}
          onSelect={() => pick(agent)}
        >
          <span className="clip">{agent.title}</span>
          {!isReady(agent) && (
            <span className="dim model-facts">{agent.problem ? "Set up…" : `Install (${agent.install_mb} MB)…`}</span>
          )}
        </Command.Item>
      ))}
    </Command.Group>
  );
}
