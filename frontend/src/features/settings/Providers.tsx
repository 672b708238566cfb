import { Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { type API, api, type Provider } from "../../api";
import { removeProvider, setProvider, useSettings } from "../../state/settings";
import { Button } from "../../ui/Button";
import { Fold } from "../../ui/Fold";
import { Choice, differ, Field, Form, Input, keyHints, useAttempt } from "./fields";
import { PresetChoice, usePresets } from "./PresetChoice";

const apis: [API | "", string][] = [
  ["", "Automatic"],
  ["chat", "Chat Completions"],
  ["responses", "Responses"],
  ["messages", "Messages"],
];

export function Providers() {
  const providers = useSettings((settings) => settings.providers) ?? [];
  const [adding, setAdding] = useState(false);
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
  const [edits, setEdits] = useState<Partial<Provider>>({});
  const [key, setKey] = useState<string>();
  const { attempt, busy, notice, dismiss } = useAttempt();
  const kinds = usePresets().map(({ id, name }): [string, string] => [id, name]);
  const provider = { name: "", base_url: "", ...stored, ...edits };
  const unsaved = differ(provider, { name: "", base_url: "", ...stored }) || key !== undefined;
  const keyPlace = (key === undefined && stored?.key) || "none";
  const edit = (change: Partial<Provider>) => {
    setEdits({ ...edits, ...change });
    dismiss();
  };

  async function save() {
    const twin = useSettings
      .getState()
      .providers?.find(({ base_url }) => base_url === provider.base_url.trim().replace(/\/+$/, ""));
    if (!stored && twin) throw new Error(`${twin.name} already has this base URL`);
    if (stored) await api.moveProvider(stored.base_url, provider.base_url);
    await setProvider({ provider, key });
    setKey(undefined);
    setEdits({});
    onDone?.();
    return "The provider is saved.";
  }

  return (
    <Form unsaved={unsaved} onSubmit={() => attempt(save)}>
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
                if (provider.base_url) setKey(undefined);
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
          onChange={(typed) => setKey(typed || undefined)}
        />
        {(keyPlace === "keychain" || keyPlace === "file") && <Button onClick={() => setKey("")}>Remove</Button>}
      </Field>
      <div className="field-columns">
        <Field label="API">
          <Choice
            label="API"
            value={provider.api ?? ""}
            options={apis}
            onChange={(chosen) => edit({ api: chosen || undefined })}
          />
        </Field>
        <Field label="Kind">
          <Choice
            label="Kind"
            value={provider.preset ?? ""}
            options={[["", "Automatic"], ...kinds]}
            onChange={(preset) => edit({ preset })}
          />
        </Field>
      </div>
      {notice}
      <div className="dialog-actions">
        {removable && (
          <Button disabled={busy} onClick={() => attempt(() => removeProvider(provider.name).then(() => "Removed."))}>
            <Trash2 /> Remove provider
          </Button>
        )}
        {onDone && <Button onClick={onDone}>Cancel</Button>}
        <Button type="submit" disabled={busy}>
          Save provider
        </Button>
      </div>
    </Form>
  );
}
