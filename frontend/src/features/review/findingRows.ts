import type { Finding, PendingFile } from "../../api";
import type { Row } from "./rows";

/** Puts each of a file's findings below its line, or at the top when that line is folded away. */
export function withFindings(rows: Row[], file: PendingFile, findings: Finding[]): Row[] {
  const own = findings.filter(({ path, outdated }) => path === file.path && !outdated);
  if (own.length === 0) return rows;
  const isOn = (row: Row, { line, code }: Finding) =>
    row.kind === "line" && row.new === line - 1 && row.texts.after[row.new] === code;
  const rowOf = (finding: Finding, line?: Row): Row => ({
    kind: "finding",
    finding,
    onItsLine: line !== undefined,
    file,
    hunk: line?.hunk,
    key: `${file.path}\0${finding.id}`,
  });
  return [
    ...own.filter((finding) => !rows.some((row) => isOn(row, finding))).map((finding) => rowOf(finding)),
    ...rows.flatMap((row) => [
      row,
      ...own.filter((finding) => isOn(row, finding)).map((finding) => rowOf(finding, row)),
    ]),
  ];
}
