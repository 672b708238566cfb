import { expect, test } from "vitest";
import { followDismissed, groupMatches, without } from "./rows";

function pearsIn(content: string) {
  const matches = content.split("\n").flatMap((row, n) =>
    [...row.matchAll(/pear/g)].map(({ index }) => ({
      line: n + 1,
      column: index + 1,
      end_column: index + 5,
      before: row.slice(0, index),
      text: "pear",
      after: row.slice(index + 4),
    })),
  );
  return groupMatches([{ path: "a", hash: content, matches }]);
}

test.each([
  ["a line comes above it", "pear 1\npear 2", "top\npear 1\npear 2", ["2:1"]],
  ["it moves with lines just like it", "pear\npear", "top\npear\npear", ["2:1"]],
  ["a line just like it is replaced", "pear\npear\npear", "fig\npear\npear", ["3:1"]],
  ["a match before it in its line is replaced", "pear, pear, pear", "banana, pear, pear", ["1:15"]],
])("the second match stays left out when %s", (_, old, edited, shown) => {
  const [before, after] = [pearsIn(old), pearsIn(edited)];
  const dismissed = followDismissed(new Set([before[0]?.hits[1]?.key ?? ""]), before, after);
  expect(without(after, dismissed)[0]?.hits.map(({ line, column }) => `${line}:${column}`)).toEqual(shown);
});
