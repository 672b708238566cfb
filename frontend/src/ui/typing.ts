// Whether someone is typing, for a dialog that would open automatically and take their keys.
import { useEffect, useState } from "react";

const pauseMs = 1500;
let typedAt = Number.NEGATIVE_INFINITY;

export function followTyping() {
  const note = ({ key, ctrlKey, metaKey }: KeyboardEvent) => {
    if (key.length === 1 && !ctrlKey && !metaKey) typedAt = Date.now();
  };
  window.addEventListener("keydown", note, { capture: true });
}

export const hasTypedSince = (time: number) => typedAt > time;

/** Runs at the next pause in typing, unless the result is called first. */
export function afterTyping(run: () => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const check = () => {
    const left = typedAt + pauseMs - Date.now();
    if (left > 0) timer = setTimeout(check, left);
    else run();
  };
  check();
  return () => clearTimeout(timer);
}

/** Follows wanted, but turns true only at a pause in typing. */
export function useAfterTyping(wanted: boolean): boolean {
  const [paused, setPaused] = useState(false);
  useEffect(() => (wanted ? afterTyping(() => setPaused(true)) : setPaused(false)), [wanted]);
  return wanted && paused;
}
