import { expect, test } from "vitest";
import { Checkout } from "./checkout";
import { closeSide, focusSide, followSplit, splitEditor } from "./split";
import { closeFile, followMove, openFile, showReview, useTabs } from "./tabs";

test("each side keeps its file while the focus, tabs and names change", () => {
  const checkout = new Checkout("/shop");
  followSplit(checkout);
  const sides = () => {
    const { active, split } = useTabs.get(checkout);
    if (!split) return String(active);
    return split.focused === "left" ? `[${active}] ${split.other}` : `${split.other} [${active}]`;
  };
  expect(() => splitEditor(checkout)).toThrow("open a file");
  const steps: [() => void, string][] = [
    [() => openFile(checkout, "a"), "a"],
    [() => splitEditor(checkout), "a [a]"],
    [() => openFile(checkout, "b"), "a [b]"],
    [() => openFile(checkout, "a"), "[a] b"],
    [() => followMove(checkout, "b", "c"), "[a] c"],
    [() => showReview(checkout), "[null] c"],
    [() => focusSide(checkout, "right"), "null [c]"],
    [() => showReview(checkout), "[null] c"],
    [() => splitEditor(checkout, "a"), "null [a]"],
    [() => closeSide(checkout, "right"), "null"],
    [() => openFile(checkout, "a"), "a"],
    [() => splitEditor(checkout, "c"), "a [c]"],
    [() => closeFile(checkout, "c"), "a"],
    [() => splitEditor(checkout), "a [a]"],
    [() => closeFile(checkout, "a"), "null"],
  ];
  for (const [step, expected] of steps) {
    step();
    expect(sides()).toBe(expected);
  }
});
