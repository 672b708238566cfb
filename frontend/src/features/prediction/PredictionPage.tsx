import "../index/index.css";
import "../settings/settings.css";
import "./page.css";
import { api } from "../../api";
import { useCheckout } from "../../state/checkout";
import { showError } from "../../state/overlays";
import { changePrediction, toggleKind } from "../../state/prediction";
import { useSettings } from "../../state/settings";
import { Button } from "../../ui/Button";
import { Fold } from "../../ui/Fold";
import { scrollable } from "../../ui/scrollable";
import { LibraryList, useLibrary } from "../local/LocalModels";
import { predictionLibrary } from "../local/libraries";
import { Checkbox, useStored } from "../settings/fields";
import { ModelForm } from "./ModelForm";
import { costsMoney, describeSpending } from "./spending";

export default function PredictionPage() {
  const checkout = useCheckout();
  const settings = useSettings((all) => all.prediction);
  const { stored: spent } = useStored(api.predictionSpending);
  const { stored: last } = useStored(async () => (checkout.path ? checkout.api.lastPrediction() : undefined));
  const status = useLibrary(predictionLibrary);
  return (
    <div className="index-page prediction-page">
      <Checkbox
        label="Suggest edits"
        hint="Tab accepts a suggestion, and Escape dismisses it."
        checked={!settings?.off}
        onChange={() => changePrediction({ off: !settings?.off }).catch(showError)}
      />
      {settings?.off_for?.map((kind) => (
        <div key={kind} className="row">
          <span className="grow">Suggestions are off for {kind} files.</span>
          <Button aria-label={`Turn on for ${kind} files`} onClick={() => toggleKind(kind).catch(showError)}>
            Turn on
          </Button>
        </div>
      ))}
      <ModelForm />
      {spent && (costsMoney(settings) || spent.requests > 0) && <p role="status">{describeSpending(spent)}.</p>}
      <div className="local">
        <h3>On this computer</h3>
        <LibraryList library={predictionLibrary} {...status} />
      </div>
      {last && (
        <Fold className="model-more" heading={<h3>The last request, which took {last.milliseconds} ms</h3>}>
          <pre ref={scrollable} className="selectable">{`${last.request}\n${last.response}`}</pre>
        </Fold>
      )}
    </div>
  );
}
