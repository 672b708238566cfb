import "./diff.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import { useCallback, useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef } from "react";
import type { PendingFile } from "../../api";
import { settle } from "../../state/review";
import { narrowBelow } from "../../ui/narrow";
import { StrayCommentForm } from "./CommentRows";
import { DiffRow } from "./DiffRow";
import { FileHeader } from "./FileHeader";
import type { Row } from "./rows";
import { type DiffSource, Source, toggleFile, useDiffs, useSource } from "./source";
import { useRows } from "./useRows";

const markNarrow = narrowBelow(520);

const lineHeight = 20;
const headerHeight = 34;

function estimate(row?: Row): number {
  if (row?.kind === "loading") return lineHeight * Math.min(40, 8 + row.file.added + row.file.removed);
  return row?.kind === "line" ? lineHeight : row?.kind === "end" ? 12 : headerHeight;
}

/** Every file in one list, of which only the rows on screen exist. Diffs load as they come into view. */
export default function DiffList({ files, source }: { files: PendingFile[]; source: DiffSource }) {
  return (
    <Source value={source}>
      <Rows files={files} />
    </Source>
  );
}

function Rows({ files }: { files: PendingFile[] }) {
  const source = useSource();
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useRows(files);
  const byPath = useMemo(() => new Map(files.map((file) => [file.path, file])), [files]);
  const wanted = useDiffs((state) => state.cursor);
  const cursor = settle(files, wanted);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => estimate(rows[index]),
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    overscan: 20,
    paddingStart: 12,
    paddingEnd: 40,
  });
  const visible = list.getVirtualItems();

  useEffect(() => {
    for (const path of new Set(visible.map(({ index }) => rows[index]?.file.path ?? ""))) {
      const file = byPath.get(path);
      if (file) source.load(file);
    }
  });

  useLayoutEffect(() => markNarrow(scroller.current), []);

  const revealed = useDiffs((state) => state.revealed);
  const cursorIsLoaded = useDiffs(({ diffs }) => cursor !== undefined && diffs.has(cursor.path));
  const reveal = useEffectEvent((isLoaded: boolean) => {
    if (!cursor) return;
    const file = byPath.get(cursor.path);
    if (file && !isLoaded) return source.load(file);
    if (source.folds.getState().collapsed.includes(cursor.path)) toggleFile(source, cursor.path);
    const lead = rows.findIndex(({ file, hunk }) => file.path === cursor.path && hunk === cursor.hunk);
    const index = lead >= 0 ? lead : rows.findIndex(({ file }) => file.path === cursor.path);
    const top = (list.measurementsCache[index]?.start ?? 0) - (scroller.current?.scrollTop ?? 0);
    const inView = top >= headerHeight && top < (scroller.current?.clientHeight ?? 0) * 0.7;
    if (!inView) list.scrollToIndex(Math.max(0, index - 6), { align: "start" });
  });
  useEffect(() => {
    if (revealed > 0) reveal(cursorIsLoaded);
  }, [revealed, cursorIsLoaded]);

  const topmost = visible.find(({ end }) => end > (list.scrollOffset ?? 0) + 1);
  const topRow = topmost && topmost.start <= (list.scrollOffset ?? 0) ? rows[topmost.index] : undefined;
  const pinned = topRow && topRow.kind !== "end" && byPath.get(topRow.file.path);
  const showsForm = visible.some(({ index }) => rows[index]?.kind === "comment-form");
  return (
    <>
      <div ref={scroller} className="diff-list">
        <div className="pinned">{pinned && <FileHeader file={pinned} />}</div>
        <div style={{ height: list.getTotalSize(), paddingTop: visible[0]?.start }}>
          {visible.map(({ index, key }) => {
            const row = rows[index] as Row;
            const current = row.file.path === cursor?.path && row.hunk === cursor.hunk;
            return (
              <div key={key} ref={list.measureElement} data-index={index}>
                <DiffRow row={row} current={current} />
              </div>
            );
          })}
        </div>
      </div>
      {source.takesComments && !showsForm && <StrayCommentForm />}
    </>
  );
}
