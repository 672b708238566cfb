import { expect, test } from "vitest";
import { withFindings } from "./findingRows";
import { bodyRows } from "./rows";

const lines = Array.from({ length: 30 }, (_, n) => `line ${n + 1}`);
const diff = {
  file: { path: "f.txt", kind: "text" },
  before: `${lines.slice(0, -1).join("\n")}\n`,
  after: `${lines.join("\n")}\n`,
  hunks: [{ lines: { old_start: 29, old_count: 0, new_start: 29, new_count: 1 } }],
};
const at = (id, line, more = {}) => ({ id, path: "f.txt", line, code: `line ${line}`, ...more });

test("a finding is below its line, or at the top when that is folded or differs", () => {
  const findings = [
    at("shown", 29),
    at("folded", 2),
    at("moved", 30, { code: "other" }),
    at("outdated", 30, { outdated: true }),
    at("elsewhere", 30, { path: "g.txt" }),
  ];
  const rows = withFindings(bodyRows(diff, { sideBySide: false, unfolded: [] }), diff.file, findings);
  const sketch = rows.map((row) => row.finding?.id ?? (row.kind === "line" ? row.new + 1 : row.kind));
  expect(sketch.join(" ")).toBe("folded moved gap 27 28 29 shown 30");
});
