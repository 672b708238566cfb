import { api } from "../api";
import type { Checkout } from "./checkout";
import { focusOn } from "./layout";
import { closeDialog } from "./overlays";
import { useSettings } from "./settings";
import { openFile } from "./tabs";

/** Opens settings.json in the editor, at its first error. With no folder open, it uses the system's editor. */
export async function openSettingsFile(checkout: Checkout) {
  if (!checkout.path) return api.editSettings();
  const path = await api.prepareSettings();
  closeDialog();
  openFile(checkout, (await checkout.api.findFile(".", path)) || path, useSettings.getState().faults?.[0]?.line);
  focusOn("editor");
}
