import { api } from "../api";
import { focusOn } from "./layout";
import { closeDialog } from "./overlays";
import { useSession } from "./session";
import { useSettings } from "./settings";
import { openFile } from "./tabs";

/** Opens settings.json in the editor, at its first error. With no folder there is no editor, and the system's takes it. */
export async function openSettingsFile() {
  if (!useSession.getState().folder) return api.editSettings();
  const path = await api.prepareSettings();
  closeDialog();
  openFile((await api.findFile(".", path)) || path, useSettings.getState().faults?.[0]?.line);
  focusOn("editor");
}
