import { ArrowRightToLine } from "lucide-react";
import { useEffect, useState } from "react";
import { api, explain, type PredictionSpending } from "../../api";
import { useCheckout } from "../../state/checkout";
import { openSettings, showError } from "../../state/overlays";
import {
  changePrediction,
  isOffFor,
  kindOf,
  snooze,
  snoozeMinutes,
  testPrediction,
  toggleKind,
  usePrediction,
} from "../../state/prediction";
import { useSettings } from "../../state/settings";
import { useTabs } from "../../state/tabs";
import { type MenuItem, useDropMenu } from "../../ui/Menu";
import { costsMoney, describeSpending } from "./spending";

/** The status bar item for suggestions, shown while a file is on screen. */
export function PredictionStatus() {
  const path = useTabs((tabs) => tabs.active);
  return path ? <Status path={path} /> : null;
}

function Status({ path }: { path: string }) {
  const checkout = useCheckout();
  const settings = useSettings();
  const { snoozed, problem } = usePrediction();
  const [spent, setSpent] = useState<PredictionSpending>();
  const { off, format, model } = settings.prediction ?? {};
  const [kind, offHere, paid] = [kindOf(path), isOffFor(settings, path), costsMoney(settings.prediction)];
  const failing = format && problem && explain(problem);
  const switches: MenuItem[] = [
    { label: snoozed ? "Resume" : `Snooze for ${snoozeMinutes} minutes`, run: () => snooze(!snoozed) },
    { label: `Turn ${offHere ? "on" : "off"} for ${kind} files`, run: () => toggleKind(kind).catch(showError) },
  ];
  const [button, menu] = useDropMenu({
    label: "Tab suggestions",
    side: "top",
    align: "end",
    groups: [
      failing ? [{ label: "Try again", meaning: failing, run: () => testPrediction(checkout).catch(showError) }] : [],
      [
        ...(off ? [] : switches),
        { label: off ? "Turn on" : "Turn off", run: () => changePrediction({ off: !off }).catch(showError) },
      ],
      [
        {
          label: format ? `Change the model (${model})…` : "Add a model…",
          meaning: paid && spent ? describeSpending(spent) : undefined,
          run: () => openSettings("tab"),
        },
      ],
    ].filter((group) => group.length > 0),
  });
  const open = Boolean(menu);
  useEffect(() => {
    if (open && paid) api.predictionSpending().then(setSpent, showError);
  }, [open, paid]);
  const state = off || offHere ? " off" : snoozed ? " snoozed" : failing ? ": model failing" : "";
  return (
    <>
      <button type="button" className="row guard-status" title={failing || "Tab suggestions"} {...button}>
        <ArrowRightToLine className={state.startsWith(":") ? "accent" : undefined} />
        {`Tab${state}`}
      </button>
      {menu}
    </>
  );
}
