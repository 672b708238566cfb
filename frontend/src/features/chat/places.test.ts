import { expect, test } from "vitest";
import { placeOf, splitAtPlaces } from "./places";

test("prose is split at path:line, and not at times or addresses", () => {
  const parts = splitAtPlaces("At 12:30 see (src/a.ts:44:3), Makefile:3-5. Not http://a.test:80.");
  expect(parts).toEqual(["At 12:30 see (", "src/a.ts:44:3", "), ", "Makefile:3-5", ". Not http://a.test:80."]);
});

test.each([
  ["a.ts:44:3", { path: "a.ts", start: 44, column: 3 }],
  ["my docs/a.md#L4-L6", { path: "my docs/a.md", start: 4, end: 6 }],
  ["C:\\src\\a.go:7", { path: "C:\\src\\a.go", start: 7 }],
  ["a.ts", { path: "a.ts" }],
])("%s is read", (text, place) => expect(placeOf(text)).toEqual(place));
