import { type PointerEvent, useEffect, useMemo, useRef, useState } from "react";
import type { PreviewBox, PreviewInput, PreviewTarget } from "../../api";
import { useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { coalesce } from "../../state/coalesce";
import { addUploads } from "../../state/drafts";
import { focusOn } from "../../state/layout";
import { showError } from "../../state/overlays";
import { pointIn, wheelInput } from "./PageInput";
import type { Size } from "./useStream";

/** A drag that is shorter than this either way is a click. */
const minRegion = 6;

type Point = Pick<PreviewBox, "x" | "y">;

function between(from: Point, to: Point): PreviewBox {
  const [width, height] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
  if (Math.min(width, height) < minRegion) return { ...to, width: 0, height: 0 };
  return { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), width, height };
}

interface Props {
  agent: string;
  page: Size;
  /** Absent while a subagent has the page, which then does not scroll. */
  send?: (input: PreviewInput) => void;
  onDone: () => void;
}

/** Lies over the page while the user picks. The page gets no click, and the outline is in none of its pictures. */
export function PickLayer({ agent, page, send, onDone }: Props) {
  const checkout = useCheckout();
  const [target, setTarget] = useState<PreviewTarget>();
  const [region, setRegion] = useState<PreviewBox>();
  const pointer = useRef<{ at?: Point; from?: Point }>({}).current;
  const aim = useMemo(
    () =>
      coalesce(async () => {
        const { at } = pointer;
        const found = at && (await checkout.api.previewTargetAt(agent, between(at, at)).catch(() => undefined));
        setTarget(pointer.at && found);
      }),
    [agent],
  );
  useEffect(() => {
    const cancel = ({ key }: KeyboardEvent) => key === "Escape" && onDone();
    window.addEventListener("keydown", cancel);
    return () => window.removeEventListener("keydown", cancel);
  }, [onDone]);

  function onPointerMove(move: PointerEvent) {
    pointer.at = pointIn(move.currentTarget, page, move);
    if (pointer.from) setRegion(between(pointer.from, pointer.at));
    else aim();
  }

  function onPointerUp(release: PointerEvent) {
    if (!pointer.from) return;
    const box = between(pointer.from, pointIn(release.currentTarget, page, release));
    const chat = useChats.get(checkout).active;
    pointer.from = undefined;
    setRegion(undefined);
    checkout
      .apiWith({ queue: "pick" })
      .pickInPreview(agent, box)
      .then((uploads) => addUploads(checkout, chat, uploads), showError);
    if (release.shiftKey) return;
    onDone();
    focusOn("composer");
  }

  const box = region?.width ? region : target?.box;
  const share = (part: number, whole: number) => `${(100 * part) / whole}%`;
  return (
    <div
      className="preview-layer picking"
      onPointerDown={(press) => {
        if (press.button !== 0) return;
        pointer.from = pointIn(press.currentTarget, page, press);
        press.currentTarget.setPointerCapture(press.pointerId);
      }}
      onPointerMove={onPointerMove}
      onPointerUp={onPointerUp}
      onPointerLeave={() => {
        pointer.at = undefined;
        setTarget(undefined);
      }}
      onWheel={(wheel) => {
        send?.(wheelInput(wheel.nativeEvent, pointIn(wheel.currentTarget, page, wheel)));
        setTarget(undefined);
      }}
    >
      {box && (
        <div
          className="preview-outline"
          style={{
            left: share(box.x, page.width),
            top: share(box.y, page.height),
            width: share(box.width, page.width),
            height: share(box.height, page.height),
          }}
        >
          <span className={box.y < 24 ? "inside" : undefined}>
            {box === target?.box && target.label} {Math.round(box.width)} × {Math.round(box.height)}
          </span>
        </div>
      )}
    </div>
  );
}
