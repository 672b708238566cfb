import { useEffect, useState } from "react";
import { setRouting, useSettings } from "../../state/settings";
import { Button } from "../../ui/Button";
import { amountIn, differ, Field, Form, Input, useAttempt } from "./fields";
import { ModelField } from "./ModelField";
import { testChain } from "./testChain";

const rows = [
  { name: "model", label: "Agent", hint: "Cheapest first", placeholder: "cheap, strong@provider" },
  { name: "side_model", label: "Side calls", hint: "Summaries and titles", placeholder: "The agent's chain" },
  {
    name: "explore_model",
    label: "Exploring",
    hint: "Subagents that only read",
    placeholder: "The agent's chain",
  },
] as const;

export function Chains() {
  const { base_url, model, side_model, explore_model, spending_cap, providers = [], overrides } = useSettings();
  const [chains, setChains] = useState({ model, side_model, explore_model });
  const [cap, setCap] = useState(spending_cap ? String(spending_cap) : "");
  const { attempt, busy, notice, dismiss } = useAttempt();
  useEffect(() => setChains({ model, side_model, explore_model }), [model, side_model, explore_model]);
  useEffect(() => setCap(spending_cap ? String(spending_cap) : ""), [spending_cap]);
  const unsaved =
    differ(chains, { model, side_model, explore_model }) || Number(cap.replace("$", "")) !== (spending_cap ?? 0);
  const sources = providers.map(({ name, base_url }) => ({ name, connection: { base_url, model: "" } }));

  function edit(name: keyof typeof chains, chain: string) {
    setChains({ ...chains, [name]: chain });
    dismiss();
  }

  function append(name: keyof typeof chains, picked: string, source: string) {
    const link = source === providers[0]?.name ? picked : `${picked}@${source}`;
    edit(name, [chains[name].trim(), link].filter(Boolean).join(", "));
  }

  async function save() {
    await setRouting({ ...chains, spending_cap: amountIn(cap, "The spending cap") ?? 0 });
    return "The chains are saved.";
  }

  async function test() {
    const all = Object.values(chains).filter((chain) => chain.trim());
    return `${await testChain({ base_url, model: all.join(",") })} ${await save()}`;
  }

  return (
    <Form unsaved={unsaved} onSubmit={() => attempt(save)}>
      <p className="dim">
        The next model of a chain takes over when one fails, or keeps making calls that do not work.
      </p>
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
      <Field label="Spending cap" hint="US dollars; a turn pauses there">
        <Input
          label="Spending cap"
          placeholder="None"
          value={cap}
          onChange={(text) => {
            setCap(text);
            dismiss();
          }}
        />
        <Button title="Saves if every model answers" disabled={busy} onClick={() => attempt(test)}>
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
