import { type KeyboardEvent, type MouseEvent as ReactMouseEvent, type RefObject, useEffect, useState } from "react";
import type { PreviewInput } from "../../api";
import { isShortcut } from "../../ui/keys";
import { keyInput, mouseInput } from "./inputs";
import type { Size } from "./useStream";

/** Where a pointer is in the page that an element covers. */
export function pointIn(element: Element, page: Size, { clientX, clientY }: Pick<MouseEvent, "clientX" | "clientY">) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: ((clientX - x) * page.width) / width, y: ((clientY - y) * page.height) / height };
}

/** The page's scrolling for a turn of the wheel, which some systems count in lines. */
export function wheelInput(wheel: WheelEvent, at: { x: number; y: number }): PreviewInput {
  const unit = wheel.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40;
  return { ...mouseInput("mouseWheel", wheel, at), delta_x: wheel.deltaX * unit, delta_y: wheel.deltaY * unit };
}

interface Props {
  page: Size;
  cursor?: string;
  /** The field that has the focus while the page does. */
  keys: RefObject<HTMLTextAreaElement | null>;
  send: (input: PreviewInput) => void;
}

/** Lies over the page, and passes it the mouse, the keys, input methods and what is pasted. */
export function PageInput({ page, cursor, keys, send }: Props) {
  const [pressed, setPressed] = useState<Element>();
  // An input method shows its candidates at the field, which therefore goes to the last click.
  const [place, setPlace] = useState({ left: "0%", top: "0%" });

  // A drag goes on outside the page.
  useEffect(() => {
    if (!pressed) return;
    const dragging = new AbortController();
    const pass = (kind: PreviewInput["kind"]) => (event: MouseEvent) => {
      send(mouseInput(kind, event, pointIn(pressed, page, event)));
      if (kind === "mouseReleased" && event.buttons === 0) setPressed(undefined);
    };
    window.addEventListener("mousemove", pass("mouseMoved"), dragging);
    window.addEventListener("mouseup", pass("mouseReleased"), dragging);
    return () => dragging.abort();
  }, [pressed, page, send]);

  function onMouseDown(press: ReactMouseEvent) {
    press.preventDefault();
    if (press.button > 2) return;
    const at = pointIn(press.currentTarget, page, press);
    keys.current?.focus({ preventScroll: true });
    setPlace({ left: `${(100 * at.x) / page.width}%`, top: `${(100 * at.y) / page.height}%` });
    setPressed(press.currentTarget);
    send(mouseInput("mousePressed", press.nativeEvent, at));
  }

  const onKey = (kind: "keyDown" | "keyUp") => (press: KeyboardEvent) => {
    const pastes = ["Mod+V", "Mod+Shift+V", "Shift+Insert"].some((shortcut) => isShortcut(press, shortcut));
    if (pastes || press.nativeEvent.isComposing || ["Dead", "Process", "Unidentified"].includes(press.key)) return;
    press.preventDefault();
    press.stopPropagation();
    send(keyInput(kind, press));
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keyboard has the field inside
    <div
      className="preview-layer"
      style={{ cursor }}
      onMouseDown={onMouseDown}
      onMouseMove={(move) =>
        pressed || send(mouseInput("mouseMoved", move.nativeEvent, pointIn(move.currentTarget, page, move)))
      }
      onWheel={(wheel) => send(wheelInput(wheel.nativeEvent, pointIn(wheel.currentTarget, page, wheel)))}
      onContextMenu={(click) => click.preventDefault()}
    >
      <textarea
        ref={keys}
        className="preview-keys"
        style={place}
        aria-label="The page. Press F6 to leave it"
        autoCapitalize="off"
        autoCorrect="off"
        spellCheck={false}
        onKeyDown={onKey("keyDown")}
        onKeyUp={onKey("keyUp")}
        onCompositionUpdate={({ data }) => send({ kind: "compose", text: data })}
        onCompositionEnd={({ data, currentTarget }) => {
          send({ kind: data ? "insert" : "compose", text: data });
          currentTarget.value = "";
        }}
        onInput={({ nativeEvent: { inputType, isComposing, data }, currentTarget }) => {
          if (isComposing || inputType !== "insertText") return;
          send({ kind: "insert", text: data ?? "" });
          currentTarget.value = "";
        }}
        onPaste={(paste) => {
          paste.preventDefault();
          send({ kind: "paste", text: paste.clipboardData.getData("text/plain") });
        }}
      />
    </div>
  );
}
