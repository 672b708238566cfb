import { expect, test } from "vitest";
import { describeOffer, matching } from "./offers";

test("an offer shows only what is known", () => {
  expect(describeOffer({ model: "a", window: 1e6, prices: { input: 0.2, output: 10 } })).toBe("1M · $0.20 in, $10 out");
  expect(describeOffer({ model: "a", prices: { input: 0, output: 0 } })).toBe("free");
  expect(describeOffer({ model: "a" })).toBe("");
});

test("a search takes words in any order, from the model and the provider", () => {
  const offers = [{ model: "Claude-Opus-5" }, { model: "claude-haiku-5" }];
  expect(matching(offers, "office", "opus  CLAUDE")).toEqual([offers[0]]);
  expect(matching(offers, "office", "off haiku")).toEqual([offers[1]]);
  expect(matching(offers, "office", "")).toEqual(offers);
});
