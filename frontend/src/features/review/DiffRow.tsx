import { ChevronsDownUp, ChevronsUpDown } from "lucide-react";
import { memo } from "react";
import type { CellChange, PendingFile } from "../../api";
import { count } from "../../ui/format";
import { Notice, Spinner } from "../../ui/Status";
import { CommentForm, SavedComment } from "./CommentRows";
import { DiffLine } from "./DiffLine";
import { FileHeader } from "./FileHeader";
import { FindingCard } from "./Findings";
import { Preview } from "./Preview";
import type { Row } from "./rows";
import { toggleGap, useDiffs, useSource } from "./source";

export const DiffRow = memo(function DiffRow({ row, current }: { row: Row; current: boolean }) {
  const { file, hunk, leads } = row;
  const { point, HunkActions } = useSource();
  if (row.kind === "header") return <FileHeader file={file} />;
  if (row.kind === "end") return <div className="file-end" />;
  const choose = () => hunk !== undefined && point({ path: file.path, hunk });
  return (
    <div className={`diff-row ${current ? "current" : ""}`} data-path={file.path} onPointerDown={choose}>
      {leads && hunk !== undefined && <HunkActions file={file} hunk={hunk} current={current} />}
      <Content row={row} />
    </div>
  );
});

function Content({ row }: { row: Row }) {
  const { file } = row;
  const source = useSource();
  switch (row.kind) {
    case "line":
      return <DiffLine path={file.path} row={row} />;
    case "gap":
      return (
        <button
          type="button"
          className="diff-gap"
          aria-expanded={row.open}
          onClick={() => toggleGap(source, file.path, row.id)}
        >
          {row.open ? <ChevronsDownUp /> : <ChevronsUpDown />}
          {row.open && "Fold "}
          {count(row.lines, "unchanged line")}
        </button>
      );
    case "note":
      return <p className="diff-note">{row.text}</p>;
    case "mode":
      return <p className="diff-note">{`Permissions change from ${file.old_mode} to ${file.new_mode}`}</p>;
    case "cell":
      return <p className="diff-note diff-cell">{describeCell(row.cell)}</p>;
    case "preview":
      return <Preview path={file.path} />;
    case "comment":
      return <SavedComment comment={row.comment} />;
    case "comment-form":
      return <CommentForm />;
    case "finding":
      return <FindingCard finding={row.finding} withPlace={!row.onItsLine} />;
    default:
      return <Pending file={file} />;
  }
}

function describeCell({ index, type, status, note }: CellChange): string {
  const name = index < 0 ? "Notebook metadata" : `Cell ${index}, ${type}`;
  return [name, status !== "modified" && status, note].filter(Boolean).join(" · ");
}

function Pending({ file }: { file: PendingFile }) {
  const error = useDiffs(({ diffErrors }) => diffErrors.get(file.path));
  return (
    <div className="diff-note" style={{ height: error ? undefined : 20 * Math.min(40, 8 + file.added + file.removed) }}>
      {error ? <Notice tone="error">{error}</Notice> : <Spinner />}
    </div>
  );
}
