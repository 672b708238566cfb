import { useEffect, useState } from "react";
import { api, type Connection } from "../../api";
import { useCheckout } from "../../state/checkout";
import { draftsUnder, useFormDraft } from "../../state/forms";
import { showError } from "../../state/overlays";
import { currentSettings, setConnection, useSettings } from "../../state/settings";
import { openSettingsFile } from "../../state/settingsFile";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Status";
import { Field, Form, Input, keyChange, keyHints, noKeyChange, useAttempt } from "./fields";
import { ModelField } from "./ModelField";
import { usePresets } from "./PresetChoice";
import { ProviderChoice, type Target, targetsOf } from "./ProviderChoice";
import { testChain } from "./testChain";

/** Each provider has a draft of its own, so a key that was typed for one never goes to the next. */
const drafts = "models/connection to ";

const whileDrafted = (id?: string) => draftsUnder(drafts).find((drafted) => drafted === id);

/** All that a first run needs: a provider, its key and a model. */
export function ConnectionForm() {
  const checkout = useCheckout();
  const settings = useSettings();
  const presets = usePresets();
  const [chosen, setChosen] = useState(draftsUnder(drafts).at(-1));
  const [withKeys, setWithKeys] = useState<string[]>([]);
  const [showsAddress, setShowsAddress] = useState(false);
  const { attempt, busy, notice, spinner, dismiss } = useAttempt();
  useEffect(() => {
    api.presetsWithKeys().then(setWithKeys, showError);
  }, []);
  // The form follows a connection that was made elsewhere, unless something has been typed into it.
  useEffect(
    () =>
      useSettings.subscribe((now, before) => {
        if (now.base_url !== before.base_url) setChosen(whileDrafted);
      }),
    [],
  );

  const overridden = (variable: string) => settings.overrides?.includes(variable);
  const urlIsSet = overridden("OPENAI_BASE_URL");
  const targets = targetsOf(presets, settings.providers ?? []);
  const inForce = targets.find(({ stored }) => stored?.base_url === settings.base_url);
  const connected = settings.model || urlIsSet ? inForce : undefined;
  const target = (!urlIsSet && targets.find(({ id }) => id === chosen)) || connected;
  const { preset, stored } = target ?? {};
  const keepsModel = target === connected || overridden("BOTTEGA_MODEL");
  const draft = useFormDraft(`${drafts}${target?.id}`, {
    baseURL: target?.baseURL ?? "",
    model: keepsModel ? settings.model : (preset?.default_model ?? ""),
    ...noKeyChange,
  });
  const { baseURL, model } = draft.fields;
  const key = keyChange(draft.fields);
  const connection: Connection = { base_url: baseURL, model, key, preset: preset?.id, corrects: stored?.base_url };

  // A variable's key goes to its own provider's host alone.
  const found = preset && withKeys.includes(preset.id) && (baseURL === preset.base_url || !preset.default_model);
  const keyPlace = (key === undefined && stored?.key) || "none";
  const isStored = keyPlace === "keychain" || keyPlace === "file";
  let keyHint = keyHints[keyPlace];
  if (!isStored && found) keyHint = `Found in ${preset.key_variable}`;
  else if (keyPlace === "none" && preset?.key_variable) keyHint = `Paste your ${preset.name} key`;
  const hidesAddress = !showsAddress && !urlIsSet && preset?.default_model && baseURL === preset.base_url;
  const ready = baseURL.trim() !== "" && !busy;

  function edit(change: typeof draft.edits) {
    draft.edit(change);
    setChosen(target?.id);
    dismiss();
  }

  function choose({ id }: Target) {
    setChosen(id);
    setShowsAddress(false);
    dismiss();
  }

  async function save(chain: string) {
    // A model that was not touched here may have been changed in the file.
    const kept = keepsModel && draft.edits.model === undefined && (await currentSettings()).model;
    await setConnection({ ...connection, model: kept || chain });
    draft.saved();
    setChosen(whileDrafted);
    return "Saved.";
  }

  async function test() {
    const chain = model.trim() || (await api.models(connection)).find((name) => !/embed|rerank/i.test(name));
    if (!chain) throw new Error("the server lists no model. Type the name of one");
    const answer = await testChain({ ...connection, model: chain });
    return `${answer} ${await save(chain)}`;
  }

  return (
    <Form onSubmit={() => ready && attempt(test)}>
      {settings.problem && (
        <Notice tone="error">
          {settings.problem}{" "}
          <button
            type="button"
            className="file-link accent"
            onClick={() => openSettingsFile(checkout).catch(showError)}
          >
            Open the file
          </button>
        </Notice>
      )}
      {/* Before the presets are here, Other would stand where the first of them is about to. */}
      {!urlIsSet && presets.length > 0 && (
        <Field label="Provider" hint={target ? undefined : "Where your models run"}>
          <ProviderChoice targets={targets} chosen={target} withKeys={withKeys} onChange={choose} />
        </Field>
      )}
      {!target && withKeys.length > 0 && (
        <p className="dim">A key icon marks a provider whose key is in your environment.</p>
      )}
      {target && (
        <>
          {!hidesAddress && (
            <Field label="Base URL" hint={preset ? undefined : "Any OpenAI-compatible endpoint"}>
              <Input
                label="Base URL"
                value={baseURL}
                disabled={urlIsSet}
                onChange={(typed) => edit({ baseURL: typed })}
              />
            </Field>
          )}
          <Field label="API key">
            <Input
              label="API key"
              type="password"
              value={key ?? ""}
              placeholder={keyHint}
              disabled={urlIsSet && overridden("OPENAI_API_KEY")}
              onChange={(typed) => edit({ key: typed, removesKey: false })}
            />
            {isStored && <Button onClick={() => edit({ removesKey: true })}>Remove</Button>}
          </Field>
          <Field label="Model" hint="Each chat can choose another">
            <ModelField
              label="Model"
              action="Choose"
              placeholder={preset?.id === "azure" ? "The name of your deployment" : "The server's first model"}
              value={model}
              sources={[{ name: "", connection }]}
              disabled={overridden("BOTTEGA_MODEL")}
              onChange={(typed) => edit({ model: typed })}
              onPick={(picked) => edit({ model: [picked, ...model.split(",").slice(1)].join(",") })}
            />
          </Field>
        </>
      )}
      {settings.overrides && <Notice>Set by the environment: {settings.overrides.join(", ")}.</Notice>}
      {keyPlace === "file" && (
        <Notice>There is no keychain here, so the key is in a file that only you can read: {settings.key_file}</Notice>
      )}
      {notice}
      {target && (
        <div className="dialog-actions row">
          {hidesAddress && (
            <Button look="quiet" onClick={() => setShowsAddress(true)}>
              Change the address
            </Button>
          )}
          <span className="grow" />
          {spinner}
          <Button
            title="Save without a test"
            disabled={!ready || !model.trim()}
            onClick={() => attempt(() => save(model))}
          >
            Save
          </Button>
          <Button type="submit" look="primary" title="Saves if the test passes" disabled={!ready}>
            Test connection
          </Button>
        </div>
      )}
    </Form>
  );
}
