import { useEffect, useState } from "react";
import { api, type Connection } from "../../api";
import { setConnection, useSettings } from "../../state/settings";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Status";
import { Field, Form, Input, keyHints, useAttempt } from "./fields";
import { ModelField } from "./ModelField";
import { PresetChoice } from "./PresetChoice";

/** All that a first run needs: an address, a key and a model. */
export function ConnectionForm() {
  const settings = useSettings();
  const [baseURL, setBaseURL] = useState(settings.base_url);
  const [model, setModel] = useState(settings.model);
  // Undefined keeps the key that is stored for this base URL, and only Remove makes it empty.
  const [key, setKey] = useState<string>();
  const { attempt, busy, notice, spinner, dismiss } = useAttempt();
  useEffect(() => {
    setBaseURL(settings.base_url);
    setModel(settings.model);
    setKey(undefined);
  }, [settings.base_url, settings.model]);

  const connection: Connection = { base_url: baseURL, model, key };
  const overridden = (variable: string) => settings.overrides?.includes(variable);
  const stored = settings.providers?.find((provider) => provider.base_url === baseURL)?.key;
  const keyPlace = (key === undefined && stored) || "none";
  const unsaved = baseURL !== settings.base_url || model.trim() !== settings.model || key !== undefined;
  const ready = model.trim() !== "" && !busy;

  const test = async () => {
    const facts = await api.testConnection(connection);
    if (facts.warning) throw new Error(`It answered, but ${facts.warning}`);
    return `${facts.model} answered.`;
  };

  const save = async () => {
    await setConnection(connection);
    setKey(undefined);
    setBaseURL(useSettings.getState().base_url);
    return "Saved.";
  };

  const edited = (set: (value: string) => void) => (value: string) => {
    set(value);
    dismiss();
  };

  // A key that was typed for one provider must not go to the next.
  const choosePreset = (address: string) => {
    edited(setBaseURL)(address);
    setKey(undefined);
  };

  const urlIsSet = overridden("OPENAI_BASE_URL");
  return (
    <Form unsaved={unsaved} onSubmit={() => ready && attempt(save)}>
      {settings.problem && <Notice tone="error">{settings.problem}</Notice>}
      <Field label="Base URL" hint="Any OpenAI-compatible endpoint">
        <Input label="Base URL" data-autofocus value={baseURL} disabled={urlIsSet} onChange={edited(setBaseURL)} />
        <PresetChoice label="Presets" baseURL={baseURL} disabled={urlIsSet} onChange={choosePreset} />
      </Field>
      <Field label="API key">
        <Input
          label="API key"
          type="password"
          value={key ?? ""}
          placeholder={keyHints[keyPlace]}
          disabled={urlIsSet && overridden("OPENAI_API_KEY")}
          onChange={edited((typed) => setKey(typed || undefined))}
        />
        {(keyPlace === "keychain" || keyPlace === "file") && <Button onClick={() => setKey("")}>Remove</Button>}
      </Field>
      <Field label="Model">
        <ModelField
          label="Model"
          action="Choose"
          placeholder="Type a name, or choose one"
          value={model}
          sources={[{ name: "", connection }]}
          disabled={overridden("BOTTEGA_MODEL")}
          onChange={edited(setModel)}
          onPick={edited(setModel)}
        />
      </Field>
      {settings.overrides && <Notice>Set by the environment: {settings.overrides.join(", ")}.</Notice>}
      {keyPlace === "file" && (
        <Notice>There is no keychain here, so the key is in a file that only you can read: {settings.key_file}</Notice>
      )}
      {notice}
      <div className="dialog-actions row">
        {spinner}
        <Button disabled={!ready} onClick={() => attempt(test)}>
          Test connection
        </Button>
        <Button type="submit" look="primary" disabled={!ready}>
          Save
        </Button>
      </div>
    </Form>
  );
}
