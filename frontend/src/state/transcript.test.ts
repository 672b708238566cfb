import { expect, test, vi } from "vitest";
import type { Event, Item } from "../api";
import { Checkout } from "./checkout";
import { transcriptOf, useStream, useTranscript } from "./transcript";

const checkout = new Checkout("/shop");

const item = (id: number): Item => ({ id, turn: 1, kind: "assistant", text: `${id}` });
const range = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, n) => item(first + n));
const transcript = useTranscript.of(checkout, "a");
const { dropEarlier, follow: followBatch } = transcriptOf(checkout, "a");
const shown = () => transcript.getState().items ?? [];
const follow = (...events: Partial<Event>[]) =>
  followBatch(events.map((event) => ({ seq: 1, chat: "a", type: "item", ...event })));

test("events find their items when earlier ones are left out", () => {
  transcript.setState({ items: range(101, 103) });
  follow({ item: item(7) }, { type: "turn_started", item_id: 103 }, { item: { ...item(103), text: "new" } });
  const frames: (() => void)[] = [];
  vi.stubGlobal("requestAnimationFrame", (draw: () => void) => frames.push(draw));
  for (const text of [" wo", "rds"]) follow({ type: "text_delta", item_id: 103, text });
  expect(frames).toHaveLength(1);
  frames[0]?.();
  expect(shown().map(({ text }) => text)).toEqual(["101", "102", "new"]);
  expect(useStream.of(checkout, "a").getState()).toEqual({ item: 103, text: "new words" });
});

test("a long run lets go of its beginning, but not of a call that waits for the user", () => {
  transcript.setState({ items: range(1, 300) });
  dropEarlier(shown());
  expect(shown()).toEqual(range(141, 300));

  const waiting = { ...item(20), tool: { status: "waiting" } } as Item;
  transcript.setState({ items: [...range(1, 19), waiting, ...range(21, 300)] });
  dropEarlier(shown());
  expect(shown()[0]).toBe(waiting);
});
