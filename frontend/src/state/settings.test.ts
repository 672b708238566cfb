import { expect, test, vi } from "vitest";
import { answerWith } from "../api/mock";
import { showError, useOverlays } from "./overlays";
import { followSettingsFile, useSettings } from "./settings";
import { openSettingsFile } from "./settingsFile";

vi.mock("./session", () => ({ useSession: { getState: () => ({}) } }));

const calls: string[] = [];
const Call = async (method: string) => calls.push(method) && btoa("null");
vi.stubGlobal("window", { addEventListener: () => {} });
answerWith(Call);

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
  await openSettingsFile();
  expect(calls).toEqual(["EditSettings"]);
});
