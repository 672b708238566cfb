// Calls to Go are answered in any order. Here the test chooses the worst.
import { expect, test } from "vitest";
import type { PendingFile, Terminal } from "../api";
import { mockApi } from "../api/mock";
import { useChats } from "./chats";
import { Checkout } from "./checkout";
import { loadDiff, useReview } from "./review";
import { loadSteering, nextMode, useSteering } from "./steering";
import { followTerminal, loadTerminals, useTerminals } from "./terminals";

const checkout = new Checkout("/shop");

const waiting: { method: string; answer: (value: unknown) => void }[] = [];
mockApi({}).mockImplementation((_checkout, method) => new Promise((answer) => waiting.push({ method, answer })));

const settled = () => new Promise((done) => setTimeout(done));

/** Takes the oldest call of a method, and gives what answers it. */
async function called(method: string) {
  await settled();
  const at = waiting.findIndex((call) => call.method === method);
  expect(at, `a call of ${method}`).not.toBe(-1);
  const [call] = waiting.splice(at, 1);
  return (value: unknown) => {
    call?.answer(value);
    return settled();
  };
}

test("an old diff does not replace the one that overtook it", async () => {
  const [old, current] = ["1", "2"].map((version) => ({ path: "a.txt", version }) as PendingFile);
  for (const file of [old, current]) loadDiff(checkout, file as PendingFile);
  const [first, second] = [await called("DiffIn"), await called("DiffIn")];
  await second({ file: current });
  await first({ file: old });
  expect(useReview.get(checkout).diffs.get("a.txt")?.file).toEqual(current);
});

test("a late list of terminals neither drops a new one nor brings back a closed one", async () => {
  const [kept, closed, opened] = ["1", "2", "3"].map((id) => ({ id }) as Terminal);
  loadTerminals(checkout);
  const list = await called("Terminals");
  followTerminal(checkout, { seq: 1, type: "terminal_closed", terminal: closed });
  followTerminal(checkout, { seq: 2, type: "terminal_changed", terminal: opened });
  await list([kept, closed]);
  expect(useTerminals.get(checkout).list).toEqual([kept, opened]);
});

test("a late answer does not take the mode back a step", async () => {
  useChats.set(checkout, { active: "chat" });
  loadSteering(checkout, "chat");
  const [mode, queue] = [await called("Mode"), await called("Queue")];
  nextMode(checkout);
  await Promise.all([mode("agent"), queue([])]);
  expect(useSteering.of(checkout, "chat").getState().mode).toBe("plan");
});
