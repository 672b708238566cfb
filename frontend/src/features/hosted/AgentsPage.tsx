import "../settings/settings.css";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api } from "../../api";
import { draftsUnder, useFormDraft } from "../../state/forms";
import { refreshHostedAgents, useHostedAgents } from "../../state/hosted";
import { Button } from "../../ui/Button";
import { definitionOf, draftOf } from "../mcp/draft";
import { Field, Form, Input, Lines, SaveRow, useAttempt } from "../settings/fields";
import { AgentList } from "./AgentList";

export default function AgentsPage() {
  const [edited, setEdited] = useState(draftsUnder("agents/agent ").at(0));
  if (edited !== undefined) return <AgentForm edited={edited} onDone={() => setEdited(undefined)} />;
  return (
    <div className="model-form">
      <p className="dim">
        Another coding agent can answer in a chat, with its own account. You review its changes as usual. Its commands
        follow its own sandbox, not Bottega's.
      </p>
      <AgentList onEdit={setEdited} />
      <div className="row">
        <p className="grow dim">Choose one for a chat in the model picker.</p>
        <Button onClick={() => setEdited("")}>
          <Plus /> Add an agent
        </Button>
      </div>
    </div>
  );
}

/** Edits the agent with this name, or adds one if it is empty. */
function AgentForm({ edited, onDone }: { edited: string; onDone: () => void }) {
  const agents = useHostedAgents((state) => state.agents);
  const agent = agents?.find(({ name }) => name === edited);
  const stored = draftOf(agent?.definition);
  const form = useFormDraft(`agents/agent ${edited}`, { name: edited, command: stored.command, env: stored.env });
  const { attempt, busy, notice, dismiss } = useAttempt();
  const field = (key: keyof typeof form.fields) => ({
    value: form.fields[key],
    onChange(value: string) {
      dismiss();
      form.edit({ [key]: value });
    },
  });
  function leave() {
    form.discard();
    onDone();
  }
  async function save() {
    const { name, ...draft } = form.fields;
    if (!agent && agents?.some((other) => other.name === name.trim()))
      throw new Error(`there is an agent named “${name.trim()}” already; choose another name`);
    const { command, args, env } = definitionOf({ ...stored, ...draft }, agent?.definition);
    await api.setAgent(name, { command, args, env });
    await refreshHostedAgents();
    leave();
    return "Saved.";
  }
  return (
    <Form onSubmit={() => attempt(save)}>
      <h3 className="clip">{agent ? `Edit ${agent.title}` : "Add an agent"}</h3>
      {!agent && (
        <Field label="Name">
          <Input {...field("name")} label="Name" autoFocus placeholder="qwen" />
        </Field>
      )}
      <Field
        label="Command"
        hint={agent?.package ? "Leave empty to use the default command" : "Must support the Agent Client Protocol"}
      >
        <Input {...field("command")} label="Command" placeholder={agent ? undefined : "qwen --acp"} />
      </Field>
      <Lines {...field("env")} label="Environment" placeholder="NAME=value" />
      {notice}
      <SaveRow busy={busy} onCancel={leave} />
    </Form>
  );
}
