import { useEffect, useState } from "react";

/** What a running turn is doing, given the milliseconds until its next request. */
function describeWait(left: number): string {
  const seconds = Math.ceil(left / 1000);
  if (seconds <= 0) return "Working";
  return seconds < 60 ? `Retrying in ${seconds} s` : `Retrying in ${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** Counts down to a retry, if one is due. */
export function Working({ retryAt = 0 }: { retryAt?: number }) {
  const [now, setNow] = useState(Date.now);
  const left = retryAt - now;
  useEffect(() => {
    if (left <= 0) return;
    const timer = setTimeout(() => setNow(Math.max(Date.now(), now + 1)), left % 1000 || 1000);
    return () => clearTimeout(timer);
  }, [left, now]);
  // A timer is not read aloud at each tick, as the rest of the log would be.
  return left > 0 ? <span role="timer">{describeWait(left)}</span> : describeWait(left);
}
