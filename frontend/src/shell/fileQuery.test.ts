import { expect, test } from "vitest";
import { parseFileQuery } from "./fileQuery";

test.each([
  ["total:44 ", { name: "total", line: 44 }],
  ["total.ts:50:3:", { name: "total.ts", line: 50, column: 3 }],
  [" src/total.ts:50:3: error: no such name", { name: "src/total.ts", line: 50, column: 3 }],
  ["total:", { name: "total" }],
  [":12", { name: "", line: 12 }],
  ["cart total", { name: "cart total" }],
  ["C:\\shop\\a.ts:7", { name: "C:\\shop\\a.ts", line: 7 }],
])("quick open reads %j", (query, place) => expect(parseFileQuery(query)).toEqual(place));
