import { useCheckout } from "../../state/checkout";
import "../settings/settings.css";
import "./web.css";
import type { KeyPlace, SearchService, WebSetup } from "../../api";
import { useFormDraft } from "../../state/forms";
import { Button, Segments } from "../../ui/Button";
import { count } from "../../ui/format";
import { Loading, Notice } from "../../ui/Status";
import {
  Choice,
  Field,
  Form,
  Input,
  keyChange,
  keyHints,
  noKeyChange,
  useAttempt,
  useStored,
} from "../settings/fields";

const services: [SearchService | "", string][] = [
  ["", "Automatic"],
  ["searxng", "SearXNG"],
  ["brave", "Brave Search"],
  ["tavily", "Tavily"],
  ["model", "The model provider's own search"],
];

export default function WebPage() {
  const checkout = useCheckout();
  const { stored, problem, reload } = useStored(checkout.api.webSetup);
  if (problem) return <Notice tone="error">{problem}</Notice>;
  return stored ? <WebForm setup={stored} reload={reload} /> : <Loading />;
}

function fieldsOf({ settings }: WebSetup) {
  return {
    search: (settings.search ?? "") as SearchService | "",
    searxng_url: settings.searxng_url ?? "",
    image_model: settings.image_model ?? "",
    browser_path: settings.browser_path ?? "",
    browser_visible: settings.browser_visible ?? false,
  };
}

function WebForm({ setup, reload }: { setup: WebSetup; reload: () => Promise<void> }) {
  const checkout = useCheckout();
  const draft = useFormDraft("web/search, images and browser", fieldsOf(setup));
  const keys = {
    brave_key: useFormDraft("web/Brave Search key", noKeyChange),
    tavily_key: useFormDraft("web/Tavily key", noKeyChange),
  };
  const settings = draft.fields;
  const { busy, notice, spinner, dismiss, attempt } = useAttempt();
  const change = (changed: typeof draft.edits) => {
    dismiss();
    draft.edit(changed);
  };
  const save = async () => {
    const { search, ...rest } = { ...fieldsOf(await checkout.api.webSetup()), ...draft.edits };
    await checkout.api.setWeb({
      settings: { ...rest, search: search || undefined },
      brave_key: keyChange(keys.brave_key.fields),
      tavily_key: keyChange(keys.tavily_key.fields),
    });
    await reload();
    for (const part of [draft, ...Object.values(keys)]) part.saved();
    return "Saved.";
  };
  const test = async () => {
    await save();
    return `Saved. A test search returned ${count(await checkout.api.testSearch(), "result")}.`;
  };
  return (
    <div className="web-page">
      <Form onSubmit={() => attempt(save)}>
        <h3>Search</h3>
        <Field
          label="Service"
          hint={setup.search ? `Currently: ${setup.search}` : "Enter an address or a key to search"}
        >
          <Choice
            label="Search service"
            value={settings.search}
            options={services}
            disabled={!!setup.searxng_override}
            onChange={(search) => change({ search })}
          />
        </Field>
        {setup.search_problem && <Problem text={setup.search_problem} />}
        <Field
          label="SearXNG address"
          hint={setup.searxng_override ? keyHints.environment : "The server must allow the JSON format"}
        >
          <Input
            label="SearXNG address"
            placeholder="http://localhost:8888"
            value={setup.searxng_override ?? settings.searxng_url}
            disabled={!!setup.searxng_override}
            onChange={(address) => change({ searxng_url: address })}
          />
        </Field>
        <div className="field-columns">
          {(["brave_key", "tavily_key"] as const).map((name) => (
            <KeyField
              key={name}
              label={name === "brave_key" ? "Brave Search key" : "Tavily key"}
              place={setup[name]}
              value={keyChange(keys[name].fields)}
              onChange={(key) => keys[name].edit({ key: key ?? "", removesKey: key === "" })}
            />
          ))}
        </div>
        <h3>Images</h3>
        <Field label="Image model" hint="A name, or name@provider">
          <Input
            label="Image model"
            placeholder="gpt-image-2.6-flare"
            value={settings.image_model}
            onChange={(model) => change({ image_model: model })}
          />
        </Field>
        <h3>Browser</h3>
        <Field label="Program" hint="Chromium, Chrome or Edge">
          <Input
            label="Browser program"
            placeholder={setup.browser ?? "The path of the program"}
            value={settings.browser_path}
            onChange={(path) => change({ browser_path: path })}
          />
          <Segments
            value={settings.browser_visible ? "visible" : "headless"}
            options={[
              ["headless", "Headless"],
              ["visible", "Visible"],
            ]}
            onChange={(look) => change({ browser_visible: look === "visible" })}
          />
        </Field>
        {setup.browser_problem && <Problem text={setup.browser_problem} />}
        {notice}
        <div className="dialog-actions">
          {spinner}
          <Button disabled={busy} onClick={() => attempt(test)}>
            Save and test the search
          </Button>
          <Button look="primary" type="submit" disabled={busy}>
            Save
          </Button>
        </div>
      </Form>
    </div>
  );
}

/** The engine's message sends the reader to this page, where they already are. */
function Problem({ text }: { text: string }) {
  const here = text.replace("in Settings, under Web", "here");
  return <Notice tone="error">{`${here[0]?.toUpperCase()}${here.slice(1)}.`}</Notice>;
}

interface KeyProps {
  label: string;
  place: KeyPlace;
  /** Undefined keeps the stored key, and an empty one removes it. */
  value?: string;
  onChange: (key?: string) => void;
}

function KeyField({ label, place, value, onChange }: KeyProps) {
  const stored = place === "keychain" || place === "file";
  const state = value === "" ? "Removed when you save" : keyHints[place];
  return (
    <Field label={label}>
      <Input
        label={label}
        type="password"
        placeholder={place === "none" ? "" : state}
        value={value ?? ""}
        disabled={place === "environment"}
        onChange={(key) => onChange(key || undefined)}
      />
      {stored && value === undefined && (
        <Button look="quiet" aria-label={`Remove the ${label}`} onClick={() => onChange("")}>
          Remove
        </Button>
      )}
    </Field>
  );
}
