import { useState } from "react";
import { api, type McpServer } from "../../api";
import { Button, Segments } from "../../ui/Button";
import { differ, Field, Form, Input, useAttempt } from "../settings/fields";
import { type Draft, definitionOf, draftOf } from "./draft";

const variableHint = `One a line; \${env:NAME} keeps a secret out of the settings`;

/** Adds a server to the settings, or changes one that is there. */
export function ServerForm({ server, onDone }: { server?: McpServer; onDone: () => void }) {
  const [name, setName] = useState(server?.name ?? "");
  const [draft, setDraft] = useState(draftOf(server?.definition));
  const { attempt, busy, notice, spinner, dismiss } = useAttempt();
  const unsaved = name !== (server?.name ?? "") || differ(draft, draftOf(server?.definition));
  const bind = (key: keyof Draft, label: string) => ({
    label,
    value: draft[key],
    onChange: (value: string) => {
      dismiss();
      setDraft({ ...draft, [key]: value });
    },
  });
  const save = async () => {
    await api.saveMcpServer(server?.name ?? "", name, definitionOf(draft, server?.definition));
    onDone();
    return "Saved.";
  };
  return (
    <Form unsaved={unsaved} onSubmit={() => attempt(save)}>
      <div className="row">
        <h3 className="grow clip">{server ? `Edit ${server.name}` : "Add a server"}</h3>
        <Segments
          value={draft.kind}
          options={[
            ["local", "A program"],
            ["remote", "An address"],
          ]}
          onChange={(kind) => setDraft({ ...draft, kind })}
        />
      </div>
      <Field label="Name">
        <Input label="Name" autoFocus placeholder="docs" value={name} onChange={setName} />
      </Field>
      {draft.kind === "local" ? (
        <>
          <Field label="Command" hint="It runs in your home folder, outside the sandbox">
            <Input {...bind("command", "Command")} placeholder="npx -y @modelcontextprotocol/server-memory" />
          </Field>
          <Lines {...bind("env", "Environment")} placeholder="NAME=value" />
        </>
      ) : (
        <>
          <Field label="URL" hint="Streamable HTTP or SSE">
            <Input {...bind("url", "URL")} placeholder="https://example.com/mcp" />
          </Field>
          <Lines {...bind("headers", "Headers")} placeholder="Name: value" />
          <div className="field-columns">
            <Field label="OAuth client ID" hint="Seldom needed">
              <Input {...bind("clientId", "OAuth client ID")} />
            </Field>
            <Field label="Client secret">
              <Input {...bind("clientSecret", "Client secret")} type="password" />
            </Field>
          </div>
        </>
      )}
      {notice}
      <div className="dialog-actions">
        {spinner}
        <Button onClick={onDone}>Cancel</Button>
        <Button type="submit" look="primary" disabled={busy}>
          Save
        </Button>
      </div>
    </Form>
  );
}

interface LinesProps {
  label: string;
  value: string;
  placeholder: string;
  onChange: (value: string) => void;
}

function Lines({ label, onChange, ...rest }: LinesProps) {
  return (
    <Field label={label} hint={variableHint}>
      <textarea
        className="input mcp-lines"
        aria-label={label}
        spellCheck={false}
        onChange={(change) => onChange(change.target.value)}
        {...rest}
      />
    </Field>
  );
}
