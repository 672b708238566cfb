import { expect, test } from "vitest";
import { cursorOn, indexOfCursor } from "./rowCursor";

const rows = (keys) => [...keys].map((key) => ({ key }));

test.each([
  ["follows its row down", "xyabc", 3],
  ["follows its row up", "bc", 0],
  ["goes to the next row when its own has gone", "ac", 1],
  ["stays within a shorter list", "a", 0],
])("the cursor %s", (_, after, index) => {
  expect(indexOfCursor(rows(after), cursorOn(rows("abc"), 1))).toBe(index);
});
