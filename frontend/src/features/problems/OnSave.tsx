import { api, type OnSave as Steps } from "../../api";
import { showError } from "../../state/overlays";
import { refreshSettings, useSettings } from "../../state/settings";

const labels: [keyof Steps, string][] = [
  ["organize_imports", "Organise imports on save"],
  ["format", "Format on save"],
];

export function OnSave() {
  const steps = useSettings((settings) => settings.on_save);
  function toggle(step: keyof Steps) {
    const next = { ...steps, [step]: !steps[step] };
    useSettings.setState({ on_save: next }); // a second click may come before the answer
    api.setOnSave(next).catch(showError).then(refreshSettings).catch(showError);
  }
  return labels.map(([step, label]) => (
    <label key={step} className="row">
      <input type="checkbox" aria-label={label} checked={steps[step] ?? false} onChange={() => toggle(step)} />
      {label}
    </label>
  ));
}
