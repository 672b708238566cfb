import { expect, test, vi } from "vitest";
import type { CallStatus, Item } from "../../api";
import { isOutstanding } from "./RunAgain";

vi.hoisted(() => vi.stubGlobal("navigator", { platform: "Linux" }));

const ran = (id: number, turn: number, subject: string, status: CallStatus = "done"): Item => ({
  id,
  turn,
  kind: "tool",
  tool: { name: "Shell", status, view: { subject } },
});

test.each([
  ["another command", ran(2, 1, "ls"), true],
  ["a denied repeat", ran(2, 1, "make", "denied"), true],
  ["a repeat", ran(2, 1, "make"), false],
  ["another turn", ran(2, 2, "ls"), false],
])("the offer to run a command again, after %s", (_, later, stands) => {
  expect(isOutstanding([ran(1, 1, "make"), later], 1)).toBe(stands);
});
