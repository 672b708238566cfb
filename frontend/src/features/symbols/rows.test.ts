import { expect, it } from "vitest";
import { toRows } from "./rows";

const at = { line: 1, column: 1 };
const symbols = ["A", "A.b", "A.b.c", "A.d", "A", "A.e"].map((qualified) => ({
  qualified,
  name: qualified,
  depth: qualified.split(".").length - 1,
  kind: "class",
  path: "a",
  at,
  range: { start: at, end: at },
}));

it("folds only the chosen one of two symbols with the same name", () => {
  const [first] = toRows(symbols, new Set());
  const rows = toRows(symbols, new Set([first?.key ?? ""]));
  expect(rows.map(({ symbol, open }) => `${symbol.name} ${open}`)).toEqual(["A false", "A true", "A.e undefined"]);
});
