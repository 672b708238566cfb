import { Text } from "@codemirror/state";
import { expect, test } from "vitest";
import { locate } from "./place";

test.each([
  ["lines are added above it", "new\nnewer\none\na pear\n", true, "pear"],
  ["a line is deleted above it", "a pear\n", true, "pear"],
  ["its own line is typed in", "one\na ripe pear\n", true, "pear"],
  ["the place counts the lines on screen", "new\n1 plum\none\na pear\n", false, "plum"],
])("a result selects its text when %s", (_, shown, onDisk, selected) => {
  const range = { start: 2, end: 2, columns: [3, 7] as [number, number], onDisk };
  const { anchor, head } = locate(Text.of(shown.split("\n")), range, "one\na pear\n");
  expect(shown.slice(anchor, head)).toBe(selected);
});
