// Keeps the pending hunks and git's marks of the buffer on screen current.
import { useEffect } from "react";
import type { GitBlame } from "../../api";
import { coalesce } from "../../state/coalesce";
import { showError } from "../../state/overlays";
import { loadWholeDiff, useReview } from "../../state/review";
import { useTabs } from "../../state/tabs";
import { showBlame } from "./blame";
import type { Buffer } from "./buffer";
import { decideShown } from "./decide";
import { showGitChanges } from "./gitGutter";
import { showHunks } from "./hunks";

/** While the user types, the marks move with the text. They are worked out again in the next pause. */
const pauseMs = 250;

function onPause(buffer: Buffer, draw: () => void): () => void {
  let timer: number | undefined;
  const unsubscribe = buffer.subscribe(({ docChanged }) => {
    if (!docChanged) return;
    clearTimeout(timer);
    timer = window.setTimeout(draw, pauseMs);
  });
  return () => {
    clearTimeout(timer);
    unsubscribe();
  };
}

function followReview(buffer: Buffer): (() => void)[] {
  const draw = () => {
    if (buffer.closed) return;
    const { pending, wholeDiffs } = useReview.get(buffer.checkout);
    const file = pending?.files?.find(({ path }) => path === buffer.path);
    const diff = file?.kind === "text" ? wholeDiffs.get(file.path) : undefined;
    if (file?.kind === "text") loadWholeDiff(buffer.checkout, file);
    // Review and the buffer are notified of a change separately. Hunks show only while they agree on the disk.
    const agreed = diff?.after === buffer.status.getState().document.content ? diff : undefined;
    showHunks(buffer.view, buffer.base, agreed, (...decision) => decideShown(buffer, ...decision));
  };
  draw();
  return [
    useReview.subscribe(buffer.checkout, draw),
    buffer.status.subscribe((now, before) => now.document !== before.document && queueMicrotask(draw)),
    onPause(buffer, draw),
  ];
}

function followGit(buffer: Buffer): (() => void)[] {
  let id = "";
  let lines: string[] | undefined;
  let blame: GitBlame | undefined;
  const draw = () => {
    if (buffer.closed) return;
    showGitChanges(buffer.view, buffer.status.getState().plain ? undefined : lines);
    showBlame(buffer.view, lines ?? [], blame);
  };
  const loadBlame = coalesce(async () => {
    const wanted = useTabs.get(buffer.checkout).blame && !buffer.status.getState().plain;
    // A file that HEAD lacks is all new.
    blame = !wanted
      ? undefined
      : id
        ? ((await buffer.checkout.api.gitBlame(buffer.path).catch(showError)) ?? undefined)
        : {};
    draw();
  });
  const load = coalesce(async () => {
    if (buffer.status.getState().plain) return;
    // The Git pane reports a repository that cannot be read.
    const committed = await buffer.checkout.api.committed(buffer.path, id).catch(() => undefined);
    if (id && committed?.id === id) return;
    id = committed?.id ?? "";
    lines = id ? (committed?.text ?? "").split("\n") : undefined;
    draw();
    await loadBlame();
  });
  load();
  return [
    useTabs.subscribe(buffer.checkout, (now, before) => now.blame !== before.blame && loadBlame()),
    buffer.checkout.onEvent("git_changed", load),
    onPause(buffer, draw),
    buffer.checkout.onFocus(load),
  ];
}

export function useChangeMarks(buffer: Buffer) {
  useEffect(() => {
    const stops = [...followReview(buffer), ...followGit(buffer)];
    return () => {
      for (const stop of stops) stop();
    };
  }, [buffer]);
}
