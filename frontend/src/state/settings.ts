import { create } from "zustand";
import { type Approve, api, type Connection, type Provider, type Routing, type Settings, type Theme } from "../api";
import { coalesce } from "./coalesce";
import { dismissToast, showError, useOverlays } from "./overlays";

export const useSettings = create<Settings>(() => ({
  base_url: "",
  model: "",
  explore_model: "",
  side_model: "",
  spending_cap: 0,
  key: "none",
  key_file: "",
  theme: "system",
  approve: "auto",
  trace_writes: true,
  on_save: {},
}));

/** Settings that are the same stay the same object, so that a form being filled in is left alone. */
export const refreshSettings = coalesce(async () => {
  const settings = await api.settings();
  if (JSON.stringify(settings) !== JSON.stringify(useSettings.getState())) useSettings.setState(settings, true);
});

/** The settings as the file has them now. A form saves its changes over these. */
export const currentSettings = () => refreshSettings().then(useSettings.getState);

/** Notifies when an error in the settings file has been fixed, so that views can stop showing it. */
export function onSettingsFixed(listener: (problem: string) => void): () => void {
  return useSettings.subscribe((now, { problem }) => problem && problem !== now.problem && listener(problem));
}

export function followSettingsFile() {
  onSettingsFixed((problem) => {
    for (const { id, text } of useOverlays.getState().toasts) if (text.includes(problem)) dismissToast(id);
  });
  // With no folder open, nothing watches the file.
  window.addEventListener("focus", () => refreshSettings().catch(showError));
}

export const setTheme = (theme: Theme) => api.setTheme(theme).then(refreshSettings);
export const setApprove = (level: Approve) => api.setApprove(level).then(refreshSettings);
export const setConnection = (connection: Connection) => api.setConnection(connection).then(refreshSettings);
export const setProvider = ({ provider, key }: { provider: Provider; key?: string }) =>
  api.setProvider(provider, key ?? null).then(refreshSettings);
export const removeProvider = (name: string) => api.removeProvider(name).then(refreshSettings);
export const setRouting = (routing: Routing) => api.setRouting(routing).then(refreshSettings);

/** The theme on screen, with "system" resolved. */
export const useScheme = create<"dark" | "light">(() => "dark");

export function followTheme() {
  const prefersLight = matchMedia("(prefers-color-scheme: light)");
  const apply = () => {
    const { theme } = useSettings.getState();
    const scheme = theme === "system" ? (prefersLight.matches ? "light" : "dark") : theme;
    document.documentElement.dataset.theme = scheme;
    useScheme.setState(scheme, true);
  };
  prefersLight.addEventListener("change", apply);
  useSettings.subscribe(apply);
  useSettings.subscribe(({ theme }) => api.showTheme(theme));
  apply();
}
