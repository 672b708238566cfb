import "../local/local.css";
import { Pencil, Trash2 } from "lucide-react";
import { useEffect } from "react";
import { api, explain, type HostedAgent } from "../../api";
import { useCheckout } from "../../state/checkout";
import { installAgent, isReady, refreshHostedAgents, setDefaultAgent, useHostedAgents } from "../../state/hosted";
import { ask, showError } from "../../state/overlays";
import { refreshSettings, useSettings } from "../../state/settings";
import { Button, IconButton } from "../../ui/Button";
import { Loading, Notice, Spinner } from "../../ui/Status";

/** The agents that can be hosted, with what each needs. Without onEdit, they cannot be changed or removed. */
export function AgentList({ onEdit }: { onEdit?: (name: string) => void }) {
  const checkout = useCheckout();
  const { agents, problem } = useHostedAgents();
  useEffect(() => {
    refreshHostedAgents();
    const stops = [checkout.onFocus(refreshHostedAgents), checkout.onEvent("settings_changed", refreshHostedAgents)];
    return () => {
      for (const stop of stops) stop();
    };
  }, []);
  if (problem) return <Notice tone="error">{problem}</Notice>;
  if (!agents) return <Loading />;
  return (
    <ul className="local-list">
      {agents.map((agent) => (
        <AgentRow key={agent.name} agent={agent} onEdit={onEdit} />
      ))}
    </ul>
  );
}

function caption({ problem, program, installed, install_mb }: HostedAgent) {
  if (problem) return explain(problem);
  return installed ? "Installed by Bottega" : (program ?? `About ${install_mb} MB, from npm`);
}

async function remove({ name, title, installed, install_mb }: HostedAgent) {
  const text = installed
    ? `This frees about ${install_mb} MB. The agent's own settings and your sign-in are kept.`
    : "The agent is removed from your settings. Its chats are kept, and you can continue them with another agent or a model.";
  if (!(await ask({ title: `Remove ${title}?`, text, confirm: "Remove" }))) return;
  await (installed ? api.uninstallAgent(name) : api.setAgent(name, null));
  await Promise.all([refreshHostedAgents(), refreshSettings()]);
}

function AgentRow({ agent, onEdit }: { agent: HostedAgent; onEdit?: (name: string) => void }) {
  const { name, title, program, problem, installed, outdated, definition } = agent;
  const install = useHostedAgents(({ installs }) => installs[name]);
  const isDefault = useSettings((settings) => settings.default_agent === name);
  const idle = !install?.cancel;
  return (
    <li aria-label={title}>
      <div className="row">
        <div className="grow">
          <div className="row">
            <span className="clip">{title}</span>
            {isDefault && <span className="pill accent">default</span>}
          </div>
          <small className={problem ? "dim" : "dim clip"} title={program ?? agent.package}>
            {idle ? caption(agent) : "Installing…"}
          </small>
        </div>
        {onEdit && <IconButton icon={Pencil} label={`Edit ${title}`} onClick={() => onEdit(name)} />}
        {onEdit && idle && (installed || definition) && (
          <IconButton icon={Trash2} label={`Remove ${title}`} onClick={() => remove(agent).catch(showError)} />
        )}
        {!idle && <Spinner />}
        {!problem && (!program || outdated) && (
          <Button onClick={() => (install?.cancel ? install.cancel() : installAgent(name))}>
            {!idle ? "Cancel" : outdated ? "Update" : "Install"}
          </Button>
        )}
        {(isDefault || isReady(agent)) && (
          <Button
            title="The default agent answers new chats"
            onClick={() => setDefaultAgent(isDefault ? "" : name).catch(showError)}
          >
            {isDefault ? "Clear default" : "Make default"}
          </Button>
        )}
      </div>
      {install?.failure && <Notice tone="error">{install.failure}</Notice>}
    </li>
  );
}
