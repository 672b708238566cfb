import { searchPanelOpen } from "@codemirror/search";
import { useEffect, useLayoutEffect, useRef } from "react";
import { useStore } from "zustand";
import { useCheckout } from "../../state/checkout";
import { useFocusRequest } from "../../state/layout";
import { offerCursor, useTabs } from "../../state/tabs";
import { narrowBelow } from "../../ui/narrow";
import { actions } from "./actions";
import { offerEditor } from "./active";
import type { Buffer } from "./buffer";
import { FindBar } from "./FindBar";
import { InlinePrompt } from "./inline/InlinePrompt";
import { LineBar } from "./LineBar";
import { PendingBar } from "./PendingBar";
import { cursorOf, reveal } from "./place";
import { useEditorState } from "./useBuffer";
import { useChangeMarks } from "./useChangeMarks";

/** More than the engine's limit, so that the engine reports when a selection is truncated. */
const maxSelection = 20_000;

const markNarrow = narrowBelow(640);

/** The editor keeps the focus when the active tab changes, such as after closing one. */
let leftWithFocus = false;

export function TextView({ buffer }: { buffer: Buffer }) {
  const checkout = useCheckout();
  const { view, path } = buffer;
  const frame = useRef<HTMLDivElement>(null);
  const bar = useStore(buffer.status, (status) => status.bar);
  const finding = useEditorState(buffer, searchPanelOpen);
  const active = useTabs((tabs) => tabs.active === path);
  const wanted = useTabs((tabs) => tabs.active === path && tabs.reveal);
  useLayoutEffect(() => {
    frame.current?.prepend(view.dom);
    if (buffer.place) view.dispatch({ effects: buffer.place });
    if (leftWithFocus && useTabs.get(checkout).active === buffer.path && document.activeElement === document.body)
      view.focus();
    return () => {
      leftWithFocus = view.hasFocus || document.activeElement === document.body;
      if (!buffer.closed) buffer.place = view.scrollSnapshot();
      view.dom.remove();
    };
  }, [buffer, view]);
  useEffect(() => {
    if (active) return offerCursor(checkout, () => cursorOf(path, view.state, maxSelection));
  }, [view, path, active]);
  useLayoutEffect(() => {
    if (active)
      return offerEditor({
        path,
        view,
        cursor: () => cursorOf(path, view.state),
        run: (name) => actions[name](buffer),
      });
  }, [buffer, view, path, active]);
  useEffect(() => {
    if (!wanted) return;
    reveal(buffer, wanted);
    useTabs.set(checkout, { reveal: undefined });
  }, [buffer, wanted]);
  useChangeMarks(buffer);
  useFocusRequest("editor", () => view.focus(), active);
  return (
    <div ref={markNarrow} className="pane text-view">
      <div ref={frame} className="pane selectable" />
      {bar?.kind === "line" ? <LineBar buffer={buffer} /> : bar && finding && <FindBar buffer={buffer} bar={bar} />}
      <InlinePrompt buffer={buffer} />
      <PendingBar buffer={buffer} />
    </div>
  );
}
