import type { Embedding } from "../../api";
import { useCheckout } from "../../state/checkout";
import { useFormDraft } from "../../state/forms";
import { Segments } from "../../ui/Button";
import { Notice } from "../../ui/Status";
import { Field, Form, Input, SaveRow, useAttempt } from "../settings/fields";

type Source = "local" | "endpoint" | "none";

const meanings: Record<Source, string> = {
  local: "The model is downloaded once and runs here. Your code stays on this computer.",
  endpoint: "Your code is sent to the endpoint. For a key, add a provider with the same address under Models.",
  none: "Nothing is downloaded. Search matches keywords only.",
};

function sourceOf({ model, base_url }: Embedding): Source {
  if (model === "none") return "none";
  return base_url ? "endpoint" : "local";
}

/** Each source keeps the model that was typed for it. */
function fieldsOf(settings: Embedding) {
  const source = sourceOf(settings);
  return { source, address: settings.base_url, local: "", endpoint: "", none: "none", [source]: settings.model };
}

interface Props {
  settings: Embedding;
  save: (changed: Partial<Embedding>) => Promise<void>;
}

/** Chooses where the index gets its vectors from. */
export function EmbeddingForm({ settings, save }: Props) {
  const checkout = useCheckout();
  const draft = useFormDraft("index/embeddings", fieldsOf(settings));
  const { source, address, ...models } = draft.fields;
  const { busy, notice, dismiss, attempt } = useAttempt();
  if (settings.overridden) return <Notice>BOTTEGA_EMBEDDING_MODEL sets the model to {settings.model}.</Notice>;

  const submit = () =>
    attempt(async () => {
      const { source, address, ...models } = { ...fieldsOf(await checkout.api.embedding()), ...draft.edits };
      if (source === "endpoint" && !address.trim()) throw new Error("Enter the endpoint's base URL");
      await save({ model: models[source].trim(), base_url: source === "endpoint" ? address.trim() : "" });
      draft.saved();
      return "Saved.";
    });
  const local = source === "local";
  return (
    <Form onSubmit={submit}>
      <div className="row">
        <h3 className="grow">Embeddings</h3>
        <Segments
          value={source}
          options={[
            ["local", "On this computer"],
            ["endpoint", "Endpoint"],
            ["none", "None"],
          ]}
          onChange={(chosen) => {
            draft.edit({ source: chosen });
            dismiss();
          }}
        />
      </div>
      <p className="dim">{meanings[source]}</p>
      {source === "endpoint" && (
        <Field label="Base URL">
          <Input
            label="Base URL"
            placeholder="http://localhost:11434/v1"
            value={address}
            onChange={(typed) => draft.edit({ address: typed })}
          />
        </Field>
      )}
      {source !== "none" && (
        <Field label="Model" hint={local ? "A name on Hugging Face, or a folder" : "The model ID at the endpoint"}>
          <Input
            label="Embedding model"
            placeholder={local ? "minishlab/potion-code-16M-v2" : "nomic-embed-text"}
            value={models[source]}
            onChange={(model) => draft.edit({ [source]: model })}
          />
        </Field>
      )}
      {notice}
      <SaveRow busy={busy} />
    </Form>
  );
}
