import { type RefObject, useEffect, useState } from "react";
import { flushSync } from "react-dom";

const overscan = 10;

/**
 * Which rows to draw of a list with rows of equal height.
 * The sidebar is in the window's first frame, so this avoids loading the library that other lists use.
 */
export function useEvenRows(scroller: RefObject<HTMLElement | null>, count: number, rowHeight: number) {
  const [top, setTop] = useState(0);
  const [fitting, setFitting] = useState(() => Math.ceil(innerHeight / rowHeight));
  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    // At once, or a fast scroll would show a frame with no rows.
    const follow = () => flushSync(() => setTop(Math.floor(element.scrollTop / rowHeight)));
    const refit = () => setFitting(Math.ceil(innerHeight / rowHeight));
    const listening = new AbortController();
    element.addEventListener("scroll", follow, { passive: true, signal: listening.signal });
    window.addEventListener("resize", refit, { signal: listening.signal });
    return () => listening.abort();
  }, [scroller, rowHeight]);

  // A list that has just shrunk has not reported its new scroll position yet.
  const first = Math.max(0, Math.min(top, count - fitting) - overscan);
  const end = Math.min(count, top + fitting + overscan);
  return {
    indexes: Array.from({ length: end - first }, (_, n) => first + n),
    /** Scrolls no further than it must to show a row. */
    reveal(index: number) {
      const element = scroller.current;
      if (!element) return;
      const least = (index + 1) * rowHeight - element.clientHeight;
      element.scrollTop = Math.min(index * rowHeight, Math.max(least, element.scrollTop));
    },
  };
}
