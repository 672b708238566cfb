import { expect, test } from "vitest";
import type { Terminal } from "../api";
import { backgroundOutcome } from "./terminals";

test.each<[Partial<Terminal>, string | number]>([
  [{ state: "running" }, "background"],
  [{ exit_code: 0, jobs: true }, "background"],
  [{ exit_code: 0 }, 0],
  [{ exit_code: 2 }, 2],
  [{ state: "running", command: "another" }, "ended"],
  [{ id: "not its own" }, "ended"],
])("the card of a background command whose terminal is %j shows %s", (change, outcome) => {
  const terminal: Terminal = { id: "1", shell: "bash", cwd: "/", state: "idle", command: "serve", ...change };
  const view = { terminal: "1", subject: "serve", background: true };
  expect(backgroundOutcome({ list: [terminal], focused: false }, view)).toBe(outcome);
});
