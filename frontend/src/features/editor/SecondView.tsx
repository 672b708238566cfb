// A file that is on both sides has one editor, with one undo history. The side without the focus shows a copy that
// follows it, and the two change places when the copy is used.
import { foldGutter, language, syntaxHighlighting } from "@codemirror/language";
import { type EditorSelection, EditorState, type StateEffect } from "@codemirror/state";
import { drawSelection, EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef } from "react";
import { flushSync } from "react-dom";
import { useStore } from "zustand";
import { focusSide, type Side } from "../../state/split";
import { isPreviewing, useTabs } from "../../state/tabs";
import { Loading } from "../../ui/Status";
import { highlighter } from "../../ui/syntax";
import type { Buffer } from "./buffer";
import { Preview } from "./preview/Preview";
import { foldMarker, gutters, styled } from "./setup";
import { useBuffer, useEditorState } from "./useBuffer";

interface Place {
  selection: EditorSelection;
  effects: StateEffect<unknown>;
}

const placeOf = (view: EditorView): Place => ({ selection: view.state.selection, effects: view.scrollSnapshot() });

/** Where the editor was when it left a side, for the copy that takes its place. */
let left: Place | undefined;

export default function SecondView({ path, side }: { path: string; side: Side }) {
  const buffer = useBuffer(path);
  const previewing = useTabs((tabs) => isPreviewing(tabs, path));
  if (typeof buffer !== "object") return buffer ? null : <Loading />;
  if (buffer.status.getState().document.kind === "image") return <Preview buffer={buffer} focusable={false} />;
  return <Copy key={String(previewing)} buffer={buffer} side={side} />;
}

function Copy({ buffer, side }: { buffer: Buffer; side: Side }) {
  const frame = useRef<HTMLDivElement>(null);
  const syntax = useEditorState(buffer, (state) => state.facet(language));
  const wrap = useTabs((tabs) => tabs.wrap);
  const plain = useStore(buffer.status, (status) => status.plain);
  useLayoutEffect(() => {
    const { view, path, checkout, status } = buffer;
    const { document: file } = status.getState();
    const place = left ?? { selection: view.state.selection, effects: buffer.place ?? view.scrollSnapshot() };
    left = undefined;
    let pressed = false;
    const takeOver = (own: Place) => {
      left = placeOf(view);
      flushSync(() => {
        focusSide(checkout, side);
        useTabs.set(checkout, ({ previews }) => ({ previews: { ...previews, [path]: false } }));
      });
      view.focus();
      view.dispatch(own);
    };
    const listening = new AbortController();
    const copy = new EditorView({
      doc: view.state.doc,
      selection: place.selection,
      scrollTo: place.effects,
      parent: frame.current ?? undefined,
      extensions: [
        EditorState.readOnly.of(true),
        EditorState.allowMultipleSelections.of(true),
        drawSelection({ cursorBlinkRate: 0 }),
        gutters(file),
        styled(path, file, wrap),
        plain ? [] : [syntax ?? [], syntaxHighlighting(highlighter), foldGutter({ markerDOM: foldMarker })],
        EditorView.domEventObservers({
          pointerdown() {
            pressed = true;
            window.addEventListener("mouseup", () => queueMicrotask(() => takeOver(placeOf(copy))), {
              once: true,
              signal: listening.signal,
            });
          },
          focus() {
            // At once, since WebKit is about to put its caret at the start.
            const own = placeOf(copy);
            if (!pressed) queueMicrotask(() => takeOver(own));
          },
        }),
      ],
    });
    const unsubscribe = buffer.subscribe(({ docChanged, changes }) => docChanged && copy.dispatch({ changes }));
    return () => {
      listening.abort();
      unsubscribe();
      copy.destroy();
    };
  }, [buffer, side, syntax, wrap, plain]);
  return (
    <div className="pane text-view">
      <div ref={frame} className="pane selectable" />
    </div>
  );
}
