import "./review.css";
import { Check, FileMinus, FilePen, FilePlus, FileSymlink, Terminal } from "lucide-react";
import { useMemo, useRef } from "react";
import type { PendingFile } from "../../api";
import { revealInReview, settle, shownFiles, useReview } from "../../state/review";
import { openFile } from "../../state/tabs";
import { FileName } from "../../ui/FileName";
import { Counts } from "../../ui/Status";
import { useEvenRows } from "../../ui/useEvenRows";

const rowHeight = 28;
const maxAccepted = 5;

function useAllPending(): PendingFile[] {
  const pending = useReview((review) => review.pending);
  return useMemo(() => shownFiles({ pending, lastTurnOnly: false }), [pending]);
}

export function PendingBadge() {
  const { length } = useAllPending();
  return length === 0 ? null : <span className="badge">{length > 99 ? "99+" : length}</span>;
}

function iconOf({ moved_from, status, commands }: PendingFile) {
  if (moved_from) return FileSymlink;
  if (status === "modified") return commands ? Terminal : FilePen;
  return status === "added" ? FilePlus : FileMinus;
}

export function ChangeList() {
  const files = useAllPending();
  const current = useReview((review) => settle(shownFiles(review), review.cursor)?.path);
  const accepted = useReview((review) => review.accepted);
  const scroller = useRef<HTMLDivElement>(null);
  const { indexes } = useEvenRows(scroller, files.length, rowHeight);
  return (
    <>
      <h3 className="list-heading">To review</h3>
      {files.length === 0 && <p className="dim list-hint">Nothing is waiting.</p>}
      <div ref={scroller} className="change-list">
        <div style={{ height: files.length * rowHeight, paddingTop: (indexes[0] ?? 0) * rowHeight }}>
          {indexes.map((index) => {
            const file = files[index] as PendingFile;
            const Icon = iconOf(file);
            return (
              <button
                key={file.path}
                type="button"
                className="list-row"
                title={file.path}
                aria-current={file.path === current}
                onClick={() => revealInReview(file.path)}
              >
                <Icon className="dim" aria-label={file.status} />
                <FileName path={file.path} />
                <Counts added={file.added} removed={file.removed} />
              </button>
            );
          })}
        </div>
      </div>
      {accepted.length > 0 && <h3 className="list-heading">Accepted</h3>}
      {accepted.slice(-maxAccepted).map((path) => (
        <button
          key={path}
          type="button"
          className="list-row dim accepted-file"
          title={path}
          onClick={() => openFile(path)}
        >
          <Check className="added" />
          <FileName path={path} />
        </button>
      ))}
      {accepted.length > maxAccepted && <p className="dim list-hint">and {accepted.length - maxAccepted} more</p>}
    </>
  );
}
