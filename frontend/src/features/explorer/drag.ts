// Dragging rows with pointer events. The web's own drag and drop belongs to files that come from outside the window.
import type { PointerEvent as Press } from "react";
import type { Checkout } from "../../state/checkout";
import { root, setExpanded } from "../../state/tree";
import { canMove, moveInto } from "./changes";
import { folderAt, subjects, useExplorer } from "./store";

const slackPx = 6;
const edgePx = 24;
const openAfterMs = 700;

export function startDrag(checkout: Checkout, press: Press, path: string) {
  const tree = press.currentTarget.closest(".tree");
  if (press.button !== 0 || press.pointerType === "touch" || !tree) return;
  const paths = subjects(checkout, path);
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let pointer: PointerEvent | undefined;
  let hovered = { dir: "", since: 0 };

  const aim = ({ clientX, clientY }: PointerEvent) => {
    const under = document.elementFromPoint(clientX, clientY);
    const dir = tree.contains(under)
      ? folderAt(checkout, under?.closest<HTMLElement>("[data-path]")?.dataset.path)
      : "";
    const dropOn = dir && paths.some((dragged) => canMove(dragged, dir)) ? dir : undefined;
    if (dropOn !== useExplorer.get(checkout).dropOn) useExplorer.set(checkout, { dropOn });
    return dropOn ?? "";
  };

  const onFrame = (now: number) => {
    if (listening.signal.aborted || !pointer) return;
    const { top, bottom } = tree.getBoundingClientRect();
    const past = Math.max(0, pointer.clientY - bottom + edgePx) + Math.min(0, pointer.clientY - top - edgePx);
    tree.scrollBy(0, past / 3);
    const dir = aim(pointer);
    if (dir !== hovered.dir) hovered = { dir, since: now };
    if (dir && dir !== root && now - hovered.since > openAfterMs) {
      setExpanded(checkout, dir, true);
      hovered.since = Number.POSITIVE_INFINITY;
    }
    requestAnimationFrame(onFrame);
  };

  const onMove = (move: PointerEvent) => {
    if (!pointer && Math.hypot(move.clientX - press.clientX, move.clientY - press.clientY) < slackPx) return;
    if (!pointer) requestAnimationFrame(onFrame);
    pointer = move;
    document.body.classList.add("dragging-entry");
  };

  const end = (dir = "") => {
    listening.abort();
    document.body.classList.remove("dragging-entry");
    if (pointer) useExplorer.set(checkout, { dropOn: undefined });
    if (dir) moveInto(checkout, paths, dir);
  };

  addEventListener("pointermove", onMove, options);
  addEventListener("pointerup", (release) => end(pointer && aim(release)), options);
  addEventListener("pointercancel", () => end(), options);
  addEventListener("keydown", ({ key }) => key === "Escape" && end(), options);
}
