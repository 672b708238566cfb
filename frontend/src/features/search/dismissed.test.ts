import { expect, test, vi } from "vitest";
import { mockApi } from "../../api/mock";
import { Checkout } from "../../state/checkout";
import { replaceRow, undoReplace } from "./replace";
import { type Row, rowsOf } from "./rows";
import { dismiss, search, setForm, shownGroups, useSearch } from "./store";

const checkout = new Checkout("/shop");

vi.mock("../../state/overlays");

const pearsIn = (content: string) =>
  content.split("\n").flatMap((row, n) =>
    [...row.matchAll(/pear/g)].map(({ index }) => ({
      line: n + 1,
      column: index + 1,
      end_column: index + 5,
      before: row.slice(0, index),
      text: "pear",
      after: row.slice(index + 4),
    })),
  );

/** Searches a file, and leaves out its second match. */
async function leaveOutSecond(original: string, replacement = "") {
  const file = { content: original };
  mockApi({
    searchText: (_, { exclude }) => ({
      files: exclude === "a" ? [] : [{ path: "a", hash: file.content, matches: pearsIn(file.content) }],
    }),
    replaceText(_, [target]) {
      let n = 0;
      file.content = file.content.replace(/pear/g, (match) => (target?.matches?.includes(n++) ? replacement : match));
      return { paths: ["a"] };
    },
    undoReplace() {
      file.content = original;
      return { paths: ["a"] };
    },
  });
  setForm(checkout, { text: "pear", replacement });
  await search(checkout);
  dismiss(checkout, rows()[2] as Row);
  return file;
}

const rows = () => rowsOf(shownGroups(useSearch.get(checkout)), new Set());
const shown = () => rows().flatMap(({ hit }) => (hit ? `${hit.line}:${hit.column}` : []));

test.each([
  ["a line comes above it", "pear 1\npear 2", "top\npear 1\npear 2", ["2:1"]],
  ["it moves with lines just like it", "pear\npear", "top\npear\npear", ["2:1"]],
  ["a line just like it is edited", "pear\npear\npear", "fig\npear\npear", ["3:1"]],
  ["a match before it in its line is edited", "pear, pear, pear", "banana, pear, pear", ["1:15"]],
])("the second match stays left out when %s", async (_, old, edited, left) => {
  (await leaveOutSecond(old)).content = edited;
  await search(checkout);
  expect(shown()).toEqual(left);
});

test.each([
  ["several lines", "fig\nplum\nlime", ["5:1"]],
  ["lines that match too", "pear\npear", ["1:1", "2:1", "4:1"]],
])("it stays left out when its twin is replaced with %s, and when that is undone", async (_, replacement, left) => {
  await leaveOutSecond("pear\npear\npear", replacement);
  await replaceRow(checkout, rows()[1] as Row);
  expect(shown()).toEqual(left);
  await undoReplace(checkout);
  expect(shown()).toEqual(["1:1", "3:1"]);
});

test("it stays left out while an exclude pattern is typed, even one that hides its file", async () => {
  const file = await leaveOutSecond("pear 1\npear 2");
  for (const exclude of ["a", "ab"]) {
    setForm(checkout, { exclude });
    await search(checkout);
    file.content = "top\npear 1\npear 2";
  }
  expect(shown()).toEqual(["2:1"]);
});
