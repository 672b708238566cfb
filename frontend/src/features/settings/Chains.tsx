import type { Settings } from "../../api";
import { useFormDraft } from "../../state/forms";
import { currentSettings, setRouting, useSettings } from "../../state/settings";
import { Button } from "../../ui/Button";
import { amountIn, Field, Form, Input, useAttempt } from "./fields";
import { ModelField } from "./ModelField";
import { testChain } from "./testChain";

const rows = [
  { name: "model", label: "Agent", hint: "Cheapest first", placeholder: "cheap, strong@provider" },
  { name: "side_model", label: "Background model", hint: "Summaries and titles", placeholder: "Same as Agent" },
  {
    name: "explore_model",
    label: "Exploring",
    hint: "Subagents that only read",
    placeholder: "Same as Agent",
  },
] as const;

function fieldsOf({ model, side_model, explore_model, spending_cap }: Settings) {
  return { model, side_model, explore_model, cap: spending_cap ? String(spending_cap) : "" };
}

export function Chains() {
  const settings = useSettings();
  const { base_url, providers = [], overrides } = settings;
  const draft = useFormDraft("models/chains", fieldsOf(settings));
  const { cap, ...chains } = draft.fields;
  const { attempt, busy, notice, dismiss } = useAttempt();
  const sources = providers.map(({ name, base_url }) => ({ name, connection: { base_url, model: "" } }));

  function edit(name: keyof typeof draft.fields, text: string) {
    draft.edit({ [name]: text });
    dismiss();
  }

  function append(name: keyof typeof chains, picked: string, source: string) {
    const link = source === providers[0]?.name ? picked : `${picked}@${source}`;
    edit(name, [chains[name].trim(), link].filter(Boolean).join(", "));
  }

  async function save() {
    const { cap, ...chains } = { ...fieldsOf(await currentSettings()), ...draft.edits };
    await setRouting({ ...chains, spending_cap: amountIn(cap, "The spending cap") ?? 0 });
    draft.saved();
    return "The chains are saved.";
  }

  async function test() {
    const all = Object.values(chains).filter((chain) => chain.trim());
    return `${await testChain({ base_url, model: all.join(",") })} ${await save()}`;
  }

  return (
    <Form onSubmit={() => attempt(save)}>
      <p className="dim">The next model in a chain takes over when one fails or keeps making invalid tool calls.</p>
      {rows.map(({ name, label, hint, placeholder }) => (
        <Field key={name} label={label} hint={hint}>
          <ModelField
            label={`${label} chain`}
            action="Add"
            placeholder={placeholder}
            value={chains[name]}
            sources={sources}
            disabled={name === "model" && overrides?.includes("BOTTEGA_MODEL")}
            onChange={(chain) => edit(name, chain)}
            onPick={(picked, source) => append(name, picked, source)}
          />
        </Field>
      ))}
      <Field label="Spending cap" hint="In US dollars. A turn pauses at this cost">
        <Input label="Spending cap" placeholder="None" value={cap} onChange={(text) => edit("cap", text)} />
        <Button title="Saves if every model responds" disabled={busy} onClick={() => attempt(test)}>
          Test chains
        </Button>
        <Button type="submit" disabled={busy}>
          Save chains
        </Button>
      </Field>
      {notice}
    </Form>
  );
}
