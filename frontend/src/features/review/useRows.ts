import { useMemo } from "react";
import { useStore } from "zustand";
import type { FileDiff, PendingFile } from "../../api";
import { useFindings } from "../../state/findings";
import { useLayout } from "../../state/layout";
import { useComments, withComments } from "./comments";
import { withFindings } from "./findingRows";
import { bodyRows, type Row, type RowOptions } from "./rows";
import { useDiffs, useSource } from "./source";

const built = new WeakMap<FileDiff, { options: string; rows: Row[] }>();

function cachedRows(diff: FileDiff, options: RowOptions): Row[] {
  let held = built.get(diff);
  if (held?.options !== JSON.stringify(options))
    held = { options: JSON.stringify(options), rows: bodyRows(diff, options) };
  built.set(diff, held);
  return held.rows;
}

export function useRows(files: PendingFile[]): Row[] {
  const { folds, takesComments, showsFindings } = useSource();
  const diffs = useDiffs((state) => state.diffs);
  const sideBySide = useLayout((layout) => layout.sideBySide);
  const { collapsed, unfolded } = useStore(folds);
  const comments = useComments((all) => all);
  const findings = useFindings((state) => state.findings);
  return useMemo(
    () =>
      files.flatMap((file): Row[] => {
        const { path } = file;
        const part = (kind: "header" | "loading" | "end"): Row => ({ kind, file, key: `${path}\0${kind}` });
        const diff = diffs.get(path);
        if (collapsed.includes(path)) return [part("header"), part("end")];
        if (!diff) return [part("header"), part("loading"), part("end")];
        const lines = cachedRows(diff, {
          sideBySide: sideBySide && file.status === "modified",
          unfolded: unfolded.get(path) ?? [],
        });
        const body = showsFindings ? withFindings(lines, file, findings) : lines;
        if (!takesComments) return [part("header"), ...body, part("end")];
        const own = comments.filter((comment) => comment.path === path);
        return [part("header"), ...withComments(body, own), part("end")];
      }),
    [files, diffs, sideBySide, collapsed, unfolded, comments, takesComments, findings, showsFindings],
  );
}
