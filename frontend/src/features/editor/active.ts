// Access to the editor on screen, for code that must not load CodeMirror.
import type { EditorView } from "@codemirror/view";
import type { Cursor } from "../../api";
import type { Action } from "./actions";

interface ActiveEditor {
  path: string;
  view: EditorView;
  cursor(): Cursor;
  run(action: Action): unknown;
}

let active: ActiveEditor | undefined;

export function activeEditor(): ActiveEditor | undefined {
  return active;
}

export function offerEditor(editor: ActiveEditor): () => void {
  active = editor;
  return () => {
    if (active === editor) active = undefined;
  };
}

/** Whether the focus is in the text, or in one of the bars that lie over it. */
export function editorHasFocus(): boolean {
  return Boolean(document.activeElement?.closest(".text-view"));
}

export const loadBuffers = () => import("./buffers");
