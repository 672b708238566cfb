import { snooze, snoozeMinutes } from "../../state/prediction";
import type { Command } from "./command";

export const predictionCommands: Command[] = [
  { id: "snooze-tab", title: `Tab: Snooze suggestions for ${snoozeMinutes} minutes`, run: () => snooze(true) },
  { id: "resume-tab", title: "Tab: Resume snoozed suggestions", run: () => snooze(false) },
];
