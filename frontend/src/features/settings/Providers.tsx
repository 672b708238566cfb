import { Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { type API, api, type Provider } from "../../api";
import { hasDraft, useFormDraft } from "../../state/forms";
import { ask } from "../../state/overlays";
import { currentSettings, removeProvider, setProvider, useSettings } from "../../state/settings";
import { Button } from "../../ui/Button";
import { Fold } from "../../ui/Fold";
import { Choice, Field, Form, Input, keyChange, keyHints, Lines, noKeyChange, useAttempt } from "./fields";
import { PresetChoice, usePresets } from "./PresetChoice";
import { edited, fieldsOf } from "./providerFields";

const apis: [API | "", string][] = [
  ["", "Automatic"],
  ["chat", "Chat Completions"],
  ["responses", "Responses"],
  ["messages", "Messages"],
];

const newForm = "models/new provider";
const formOf = ({ name }: Provider) => `models/provider ${name}` as const;

export function Providers() {
  const providers = useSettings((settings) => settings.providers) ?? [];
  const [adding, setAdding] = useState(hasDraft(newForm));
  return (
    <div className="model-group">
      <div className="row">
        <h3 className="grow">Providers</h3>
        <Button look="quiet" disabled={adding} onClick={() => setAdding(true)}>
          <Plus /> Add a provider
        </Button>
      </div>
      <div className="model-rows">
        {providers.map((provider, n) => (
          <Fold
            key={provider.name}
            className="model-row"
            startsOpen={hasDraft(formOf(provider))}
            heading={
              <>
                <span className="model-row-name clip">{provider.name}</span>
                <span className="grow clip dim">{provider.base_url}</span>
                {n === 0 && <span className="pill">default</span>}
              </>
            }
          >
            <ProviderForm stored={provider} removable={n > 0} />
          </Fold>
        ))}
        {adding && (
          <div className="model-row">
            <ProviderForm onDone={() => setAdding(false)} />
          </div>
        )}
      </div>
    </div>
  );
}

interface FormProps {
  /** Absent for a new provider. Chains go by its name, so that stays as it is. */
  stored?: Provider;
  removable?: boolean;
  onDone?: () => void;
}

function ProviderForm({ stored, removable, onDone }: FormProps) {
  const draft = useFormDraft(stored ? formOf(stored) : newForm, { ...fieldsOf(stored), ...noKeyChange });
  const { attempt, busy, notice, dismiss } = useAttempt();
  const kinds = usePresets().map(({ id, name }): [string, string] => [id, name]);
  const provider = draft.fields;
  const key = keyChange(provider);
  const keyPlace = (key === undefined && stored?.key) || "none";
  const edit = (change: typeof draft.edits) => {
    draft.edit(change);
    dismiss();
  };

  async function save() {
    const { providers = [] } = await currentSettings();
    const before = stored && (providers.find(({ name }) => name === stored.name) ?? stored);
    const changed = edited(before, draft.edits);
    const duplicate = providers.find(({ base_url }) => base_url === changed.base_url.trim().replace(/\/+$/, ""));
    if (!before && duplicate) throw new Error(`${duplicate.name} already has this base URL`);
    if (before) await api.moveProvider(before.base_url, changed.base_url);
    await setProvider({ provider: changed, key });
    draft.saved();
    onDone?.();
    return "The provider is saved.";
  }

  async function remove() {
    const hasKey = stored?.key === "keychain" || stored?.key === "file";
    const text = `${hasKey ? "Its API key and its settings" : "Its settings"} are deleted. This cannot be undone.`;
    if (!(await ask({ title: `Remove ${provider.name}?`, text, confirm: "Remove" }))) return;
    await attempt(async () => {
      await removeProvider(provider.name);
      draft.discard();
      return "Removed.";
    });
  }

  function cancel() {
    draft.discard();
    onDone?.();
  }

  return (
    <Form onSubmit={() => attempt(save)}>
      {!stored && (
        <>
          <Field label="Base URL">
            <Input
              label="Provider's base URL"
              autoFocus
              value={provider.base_url}
              onChange={(base_url) => edit({ base_url })}
            />
            <PresetChoice
              label="Provider presets"
              baseURL={provider.base_url}
              onChange={(base_url) => {
                edit({ base_url });
                // A key that was typed for one provider must not go to the next.
                if (provider.base_url) edit(noKeyChange);
              }}
            />
          </Field>
          <Field label="Name" hint="For chains: model@name">
            <Input
              label="Provider's name"
              placeholder="From the address"
              value={provider.name}
              onChange={(name) => edit({ name })}
            />
          </Field>
        </>
      )}
      {stored && removable && (
        <Field label="Base URL">
          <Input label="Provider's base URL" value={provider.base_url} onChange={(base_url) => edit({ base_url })} />
        </Field>
      )}
      <Field label="API key">
        <Input
          label="Provider's key"
          type="password"
          placeholder={keyHints[keyPlace]}
          value={key ?? ""}
          onChange={(typed) => edit({ key: typed, removesKey: false })}
        />
        {(keyPlace === "keychain" || keyPlace === "file") && (
          <Button onClick={() => edit({ removesKey: true })}>Remove</Button>
        )}
      </Field>
      <div className="field-columns">
        <Field label="API">
          <Choice label="API" value={provider.api} options={apis} onChange={(chosen) => edit({ api: chosen })} />
        </Field>
        <Field label="Kind">
          <Choice
            label="Kind"
            value={provider.preset}
            options={[["", "Automatic"], ...kinds]}
            onChange={(preset) => edit({ preset })}
          />
        </Field>
      </div>
      <Lines
        label="Headers"
        placeholder="Name: value"
        value={provider.headers}
        onChange={(headers) => edit({ headers })}
      />
      {notice}
      <div className="dialog-actions">
        {removable && (
          <Button disabled={busy} onClick={remove}>
            <Trash2 /> Remove provider
          </Button>
        )}
        {onDone && <Button onClick={cancel}>Cancel</Button>}
        <Button type="submit" disabled={busy}>
          Save provider
        </Button>
      </div>
    </Form>
  );
}
