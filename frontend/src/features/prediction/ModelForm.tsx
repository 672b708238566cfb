import type { Prediction, PredictionFormat } from "../../api";
import { useCheckout } from "../../state/checkout";
import { useFormDraft } from "../../state/forms";
import { changePrediction, testPrediction } from "../../state/prediction";
import { currentSettings, useSettings } from "../../state/settings";
import { Choice, Field, Form, Input, SaveRow, useAttempt } from "../settings/fields";
import { ModelField } from "../settings/ModelField";
import { costsMoney } from "./spending";

type Format = PredictionFormat | "";

const formats: Record<Format, { label: string; address?: string; model?: string }> = {
  "": { label: "None", address: "", model: "" },
  llamacpp: { label: "llama.cpp", address: "http://localhost:9931/v1" },
  ollama: { label: "Ollama", address: "http://localhost:11434/v1" },
  completions: { label: "vLLM or LM Studio", address: "http://localhost:8000/v1" },
  codestral: { label: "Codestral", address: "https://api.mistral.ai/v1", model: "codestral-latest" },
  deepseek: { label: "DeepSeek", address: "https://api.deepseek.com" },
  sweep: { label: "Sweep Next-Edit", address: "http://localhost:9931/v1" },
  chat: { label: "Any chat model" },
};

function fieldsOf({ format, base_url = "", model = "" }: Prediction = {}) {
  return { format: (format ?? "") as Format, base_url, model, key: "" };
}

export function ModelForm() {
  const checkout = useCheckout();
  const settings = useSettings();
  const draft = useFormDraft("tab/model", fieldsOf(settings.prediction));
  const { format, base_url, model, key } = draft.fields;
  const { busy, notice, dismiss, attempt } = useAttempt();

  function choose(format: Format) {
    const { address = settings.base_url, model = "" } = formats[format];
    draft.edit({ format, base_url: address, model, key: "" });
    dismiss();
  }

  async function save() {
    const { format, base_url, model, key } = { ...fieldsOf((await currentSettings()).prediction), ...draft.edits };
    if (format && !(base_url.trim() && model.trim())) throw new Error("Enter the server's base URL and the model");
    await changePrediction({ format: format || undefined, base_url, model }, key || undefined);
    draft.saved();
    if (!format || !checkout.path) return "Saved.";
    await testPrediction(checkout);
    return "Saved. The model responded.";
  }

  return (
    <Form onSubmit={() => attempt(save)}>
      <div className="row">
        <h3 className="grow">Model type</h3>
        <Choice
          label="Model type"
          value={format}
          options={Object.entries(formats).map(([value, { label }]) => [value as Format, label])}
          onChange={choose}
        />
      </div>
      <p className="dim">
        {format
          ? "As you type, the server is sent the code around the cursor, your recent edits and parts of other files. Hidden files are never sent."
          : "Without a model, Tab offers only repeats of your own edits, and nothing leaves this computer."}
        {costsMoney({ format: format || undefined }) &&
          " Each pause in your typing is a request, which may cost money."}
      </p>
      {format && (
        <>
          <Field label="Base URL">
            <Input label="Base URL" value={base_url} onChange={(base_url) => draft.edit({ base_url })} />
          </Field>
          <Field label="API key" hint="Leave empty to keep the saved key">
            <Input label="API key" type="password" value={key} onChange={(key) => draft.edit({ key })} />
          </Field>
          <Field label="Model">
            <ModelField
              label="Model for suggestions"
              action="Choose"
              placeholder="The model ID on the server"
              value={model}
              sources={[{ name: base_url, connection: { base_url, model: "", key: key || undefined } }]}
              onChange={(model) => draft.edit({ model })}
              onPick={(model) => draft.edit({ model })}
            />
          </Field>
        </>
      )}
      {notice}
      <SaveRow busy={busy} />
    </Form>
  );
}
