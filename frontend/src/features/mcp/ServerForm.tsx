import type { McpServer, McpServers } from "../../api";
import { useCheckout } from "../../state/checkout";
import { useFormDraft } from "../../state/forms";
import { refreshMcp } from "../../state/mcp";
import { Segments } from "../../ui/Button";
import { Field, Form, Input, Lines, SaveRow, useAttempt } from "../settings/fields";
import { type Draft, definitionOf, draftOf } from "./draft";

export function serverInSettings({ servers = [], shadowed = [] }: McpServers, name?: string) {
  return [...servers, ...shadowed].find((server) => server.source === "settings" && server.name === name);
}

interface Props {
  /** The name that it has in the settings, or an empty one for a new server. */
  edited: string;
  server?: McpServer;
  onDone: () => void;
}

/** Adds a server to the settings, or changes one that is there. */
export function ServerForm({ edited, server, onDone }: Props) {
  const checkout = useCheckout();
  const form = useFormDraft(`mcp/server ${edited}`, { name: edited, ...draftOf(server?.definition) });
  const { name, ...draft } = form.fields;
  const { attempt, busy, notice, dismiss } = useAttempt();
  const bind = (key: keyof Draft | "name", label: string) => ({
    label,
    value: form.fields[key],
    onChange: (value: string) => {
      dismiss();
      form.edit({ [key]: value });
    },
  });
  const close = () => {
    form.discard();
    onDone();
  };
  const save = async () => {
    const before = serverInSettings(await checkout.api.mcpServers(), edited)?.definition;
    await checkout.api.setMcpServer(edited, name, definitionOf({ ...draftOf(before), ...form.edits }, before));
    await refreshMcp(checkout);
    close();
    return "Saved.";
  };
  return (
    <Form onSubmit={() => attempt(save)}>
      <div className="row">
        <h3 className="grow clip">{server ? `Edit ${server.name}` : "Add a server"}</h3>
        <Segments
          value={draft.kind}
          options={[
            ["local", "Local command"],
            ["remote", "Remote URL"],
          ]}
          onChange={(kind) => form.edit({ kind })}
        />
      </div>
      <Field label="Name">
        <Input {...bind("name", "Name")} autoFocus placeholder="docs" />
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
            <Field label="OAuth client ID" hint="Optional">
              <Input {...bind("clientId", "OAuth client ID")} />
            </Field>
            <Field label="Client secret">
              <Input {...bind("clientSecret", "Client secret")} type="password" />
            </Field>
          </div>
        </>
      )}
      {notice}
      <SaveRow busy={busy} onCancel={close} />
    </Form>
  );
}
