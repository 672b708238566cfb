import { expect, test, vi } from "vitest";
import { mockApi } from "../api/mock";
import { noCheckout } from "./checkout";
import { showError, useOverlays } from "./overlays";
import { followSettingsFile, useSettings } from "./settings";
import { openSettingsFile } from "./settingsFile";

const editSettings = vi.fn();
mockApi({ editSettings });

test("an error in the settings file leaves the screen once it is fixed", () => {
  const problem = "/home/settings.json, line 3: a comma may be missing";
  followSettingsFile();
  useSettings.setState({ problem });
  showError(problem);
  showError("The disk is full.");
  useSettings.setState({ problem: undefined });
  expect(useOverlays.getState().toasts.map(({ text }) => text)).toEqual(["The disk is full."]);
});

test("with no folder, the file opens in the system's editor", async () => {
  await openSettingsFile(noCheckout);
  expect(editSettings).toHaveBeenCalledOnce();
});
