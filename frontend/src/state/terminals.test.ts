import { expect, test } from "vitest";
import type { Terminal } from "../api";
import { Checkout } from "./checkout";
import { backgroundOutcome, followTerminal, useTerminals } from "./terminals";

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

test.each<[Partial<Terminal>, number[] | undefined]>([
  [{ state: "running" }, [3000]],
  [{ jobs: true }, [3000]],
  [{ exit_code: 130 }, undefined],
])("a terminal that is %j offers the ports %j", (change, ports) => {
  const checkout = new Checkout("/shop");
  const terminal: Terminal = { id: "1", shell: "bash", cwd: "/", state: "idle", ports: [3000], ...change };
  followTerminal(checkout, { seq: 1, type: "terminal_changed", terminal });
  expect(useTerminals.get(checkout).list[0]?.ports).toEqual(ports);
});
