import { expect, it } from "vitest";
import { changedLines } from "./changedLines";

const change = (line: number, column: number) => ({
  range: { start: { line, column }, end: { line, column: column + 3 } },
  text: "new",
});

it("shows each changed line once, with all its changes", () => {
  const changes = [change(1, 2), change(1, 6), change(3, 1)];
  const shown = changedLines({ path: "a", before: "\told(old) x\nsame\nold", changes }).map(
    ({ number, pieces }) =>
      `${number} ${pieces.map(({ kept, removed, added }) => kept + (added ? `[${removed}>${added}]` : "")).join("")}`,
  );
  expect(shown).toEqual(["1 [old>new]([old>new]) x", "3 [old>new]"]);
});
