import { useEffect, useLayoutEffect, useRef, useState } from "react";

const nearEnd = 24;

/**
 * Keeps a scroller at its end as its content grows, unless the user has scrolled up.
 * When `start` changes, content has come or gone at the top, and what is in view stays where it is.
 */
export function useFollowEnd(start: number) {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const [atEnd, setAtEnd] = useState(true);
  const last = useRef({ start, top: 0, height: 0 });

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || (start === last.current.start && last.current.height > 0)) return;
    const { top, height } = last.current;
    element.scrollTop = following.current ? element.scrollHeight : top + element.scrollHeight - height;
    last.current = { start, top: element.scrollTop, height: element.scrollHeight };
  }, [start]);

  useEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    let wheeledUp = false;
    const onWheel = ({ deltaY }: WheelEvent) => {
      wheeledUp = deltaY < 0;
    };
    const onScroll = () => {
      const isNear = element.scrollHeight - element.scrollTop - element.clientHeight < nearEnd;
      // Growing content also moves away from the end, and content that shrank just before growing scrolls up too.
      const byUser =
        element.scrollTop < last.current.top && (wheeledUp || element.scrollHeight === last.current.height);
      if (isNear || byUser) following.current = isNear;
      wheeledUp = false;
      last.current.top = element.scrollTop;
      setAtEnd(following.current);
    };
    const sizes = new ResizeObserver(() => {
      last.current.height = element.scrollHeight;
      if (following.current) element.scrollTop = element.scrollHeight;
      onScroll();
    });
    sizes.observe(element);
    sizes.observe(element.firstElementChild);
    element.addEventListener("scroll", onScroll);
    element.addEventListener("wheel", onWheel, { passive: true });
    return () => {
      element.removeEventListener("wheel", onWheel);
      sizes.disconnect();
      element.removeEventListener("scroll", onScroll);
    };
  }, []);

  const [toEnd] = useState(() => () => {
    following.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  });
  return { scroller, atEnd, toEnd };
}
