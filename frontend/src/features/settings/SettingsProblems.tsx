import { useCheckout } from "../../state/checkout";
import "./pages.css";
import { X } from "lucide-react";
import { useState } from "react";
import { showError } from "../../state/overlays";
import { useSettings } from "../../state/settings";
import { openSettingsFile } from "../../state/settingsFile";
import { Button, IconButton } from "../../ui/Button";
import { Notice } from "../../ui/Status";

/** Stays while the settings file has an error. Warnings can be dismissed until they change. */
export function SettingsProblems() {
  const checkout = useCheckout();
  const faults = useSettings((settings) => settings.faults);
  const isBroken = useSettings((settings) => settings.problem !== undefined);
  const [dismissed, setDismissed] = useState("");
  const lines = [
    ...new Set(faults?.map(({ line, message }) => `settings.json${line ? `, line ${line}` : ""}: ${message}`)),
  ];
  const all = lines.join("\n");
  if (!all || (all === dismissed && !isBroken)) return null;
  return (
    <div className={`settings-problems ${isBroken ? "broken" : ""}`}>
      <Notice tone={isBroken ? "error" : "info"}>
        {lines.map((line) => (
          <p key={line}>{line}</p>
        ))}
      </Notice>
      <Button onClick={() => openSettingsFile(checkout).catch(showError)}>Open the file</Button>
      {!isBroken && <IconButton icon={X} label="Dismiss the warnings" onClick={() => setDismissed(all)} />}
    </div>
  );
}
