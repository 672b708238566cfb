import { expect, test } from "vitest";
import { commitsOfLines } from "./blame";

test("lines keep their commits around edits, and an edited line has none", () => {
  const commits = ["old", "new"].map((id) => ({ id, author: "", time_ms: 0, message: "" }));
  const found = commitsOfLines(["added", "a", "B", "d", ""], ["a", "b", "c", "d", ""], {
    commits,
    lines: [0, 0, 1, 1],
  });
  expect(found.map((commit) => commit?.id)).toEqual([undefined, "old", undefined, "new", "new"]);
});
