// Whether the editor suggests edits, and how its model is doing.
import { create } from "zustand";
import { api, type Prediction, type Settings } from "../api";
import type { Checkout } from "./checkout";
import { currentSettings, refreshSettings, useSettings } from "./settings";

export const snoozeMinutes = 30;

export const usePrediction = create<{ snoozed?: boolean; problem?: string }>(() => ({}));

let waking: ReturnType<typeof setTimeout> | undefined;

export function snooze(snoozed: boolean) {
  clearTimeout(waking);
  if (snoozed) waking = setTimeout(() => snooze(false), snoozeMinutes * 60_000);
  usePrediction.setState({ snoozed });
}

/** A file's extension, or its name if it has none. */
export function kindOf(path: string): string {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return name.slice(Math.max(0, name.lastIndexOf(".")));
}

const sameKind = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

export function isOffFor({ prediction }: Settings, path: string): boolean {
  return prediction?.off_for?.some((kind) => sameKind(kind, kindOf(path))) ?? false;
}

export function suggestsIn(path: string): boolean {
  const settings = useSettings.getState();
  return !settings.prediction?.off && !usePrediction.getState().snoozed && !isOffFor(settings, path);
}

/** Saves over the settings as the file has them now. */
export async function changePrediction(change: Prediction, key?: string) {
  await api.setPrediction({ ...(await currentSettings()).prediction, ...change }, key ?? null);
  if ("format" in change) usePrediction.setState({ problem: undefined });
  await refreshSettings();
}

export async function toggleKind(kind: string) {
  const { off_for = [] } = (await currentSettings()).prediction ?? {};
  const others = off_for.filter((other) => !sameKind(other, kind));
  await changePrediction({ off_for: others.length < off_for.length ? others : [...others, kind] });
}

/** Asks the model at once, even if its server has been failing. */
export async function testPrediction(checkout: Checkout) {
  await checkout.api.testPrediction();
  usePrediction.setState({ problem: undefined });
}
