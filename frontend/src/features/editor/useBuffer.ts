// A buffer as components see it.
import type { EditorState } from "@codemirror/state";
import { useEffect, useState, useSyncExternalStore } from "react";
import { explain } from "../../api";
import { useCheckout } from "../../state/checkout";
import { onFilesChanged } from "../../state/tree";
import type { Buffer } from "./buffer";
import { loadedBuffer, openBuffer, refresh } from "./buffers";

/** A tab's buffer, or why its file cannot be read. */
export function useBuffer(path: string): Buffer | string | undefined {
  const checkout = useCheckout();
  const [buffer, setBuffer] = useState<Buffer | string | undefined>(() => loadedBuffer(checkout, path));
  useEffect(() => {
    const load = () => openBuffer(checkout, path).catch(explain).then(setBuffer);
    const loaded = loadedBuffer(checkout, path);
    if (loaded) refresh(loaded);
    load();
    return onFilesChanged(checkout, (touches) => touches(path) && load());
  }, [path]);
  return buffer;
}

/** What is picked must stay the same value while nothing has changed. */
export function useEditorState<T>(buffer: Buffer, pick: (state: EditorState) => T): T {
  return useSyncExternalStore(buffer.subscribe, () => pick(buffer.view.state));
}
