/**
 * Wraps a loader so that only one run is in flight, and calls made meanwhile share the next.
 * The promise settles after a run that began after the call.
 */
export function coalesce(load: () => Promise<void>): () => Promise<void> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    next ??= running.then(() => {
      next = undefined;
      return load();
    });
    running = next.catch(() => undefined);
    return next;
  };
}

/** Wraps some work so that it runs after a pause, once for all the calls made meanwhile. */
export function soon(work: () => void, pauseMs: () => number): () => void {
  let timer: number | undefined;
  return () => {
    if (timer !== undefined) return;
    timer = window.setTimeout(() => {
      timer = undefined;
      work();
    }, pauseMs());
  };
}
