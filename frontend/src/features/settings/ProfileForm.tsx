import type { EditFormat, ModelFacts, Prices, Profile, Provider } from "../../api";
import { useFormDraft } from "../../state/forms";
import { currentSettings, setProvider } from "../../state/settings";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Status";
import { amountIn, Choice, Field, Form, Input, useAttempt } from "./fields";

const priceFields: [keyof Prices, string][] = [
  ["input", "Input"],
  ["output", "Output"],
  ["cache_read", "Cache read"],
  ["cache_write", "Cache write"],
];
const efforts = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];
const editFormats: [EditFormat, string][] = [
  ["patch", "Patches"],
  ["replace", "Replacements"],
];
const imageOptions: [string, string][] = [
  ["true", "Yes"],
  ["false", "No"],
];

/** A profile as the form holds it. An empty field overrides nothing. */
type Draft = Record<keyof Prices | Exclude<keyof Profile, "prices">, string>;

function toDraft({ window, max_output, prices, vision, effort, edits }: Profile): Draft {
  const text = (value: unknown) => String(value ?? "");
  return {
    window: text(window),
    max_output: text(max_output),
    input: text(prices?.input),
    output: text(prices?.output),
    cache_read: text(prices?.cache_read),
    cache_write: text(prices?.cache_write),
    vision: text(vision),
    effort: text(effort),
    edits: text(edits),
  };
}

function toProfile(draft: Draft): Profile {
  const [input, output, cache_read, cache_write] = priceFields.map(([name]) => amountIn(draft[name], "A price"));
  const priced = input !== undefined && output !== undefined;
  if (!priced && (input ?? output ?? cache_read ?? cache_write) !== undefined) {
    throw new Error("Enter both the input and the output price, or leave all prices empty");
  }
  if (!/^\s*\d{0,9}\s*$/.test(draft.window))
    throw new Error("The context window must be a number of tokens, such as 32768");
  if (!/^\s*\d{0,9}\s*$/.test(draft.max_output))
    throw new Error("The output limit must be a number of tokens, such as 8192");
  return {
    window: Number(draft.window) || undefined,
    max_output: Number(draft.max_output) || undefined,
    prices: priced ? { input, output, cache_read, cache_write } : undefined,
    vision: draft.vision ? draft.vision === "true" : undefined,
    effort: draft.effort || undefined,
    edits: editFormats.find(([format]) => format === draft.edits)?.[0],
  };
}

export const profileForm = ({ model, provider }: ModelFacts) => `models/profile of ${model}@${provider}` as const;

export function ProfileForm({ facts, provider }: { facts: ModelFacts; provider: Provider }) {
  const stored = toDraft(provider.profiles?.[facts.model] ?? {});
  const inForce = toDraft(facts.profile);
  const draft = useFormDraft(profileForm(facts), stored);
  const { attempt, busy, notice, dismiss } = useAttempt();
  const bind = (name: keyof Draft) => ({
    value: draft.fields[name],
    onChange: (value: string) => {
      draft.edit({ [name]: value });
      dismiss();
    },
  });

  /** Puts first the option that overrides nothing, with what it comes to where that is known. */
  function automatic(name: keyof Draft, options: [string, string][]): [string, string][] {
    const now = !stored[name] && options.find(([option]) => option === inForce[name]);
    return [["", now ? `${now[1]} (auto)` : "Automatic"], ...options];
  }

  async function save() {
    const now = (await currentSettings()).providers?.find(({ name }) => name === provider.name) ?? provider;
    const profile = toProfile({ ...toDraft(now.profiles?.[facts.model] ?? {}), ...draft.edits });
    await setProvider({ provider: { ...now, profiles: { ...now.profiles, [facts.model]: profile } } });
    draft.saved();
    return "The profile is saved.";
  }

  return (
    <Form onSubmit={() => attempt(save)}>
      {facts.warning && <Notice tone="error">{facts.warning}</Notice>}
      <div className="field-columns">
        <Field label="Context window, in tokens">
          <Input label="Context window" placeholder={inForce.window} {...bind("window")} />
        </Field>
        <Field label="Edits">
          <Choice label="Edits" options={automatic("edits", editFormats)} {...bind("edits")} />
        </Field>
        <Field label="Reasoning effort">
          <Choice
            label="Reasoning effort"
            options={automatic(
              "effort",
              efforts.map((effort) => [effort, effort]),
            )}
            {...bind("effort")}
          />
        </Field>
        <Field label="Supports images">
          <Choice label="Supports images" options={automatic("vision", imageOptions)} {...bind("vision")} />
        </Field>
        {priceFields.map(([name, label]) => (
          <Field key={name} label={`${label}, $ per million tokens`}>
            <Input
              label={`${label} price`}
              placeholder={inForce[name] || (inForce.input ? "Same as input" : "Unknown")}
              {...bind(name)}
            />
          </Field>
        ))}
        <Field label="Output limit, in tokens">
          <Input label="Output limit" placeholder={inForce.max_output || "Unknown"} {...bind("max_output")} />
        </Field>
      </div>
      {notice}
      <div className="dialog-actions">
        <Button type="submit" disabled={busy}>
          Save profile
        </Button>
      </div>
    </Form>
  );
}
