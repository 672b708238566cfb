// The page imports this first, so that Go opens the folder and the fonts load while its other modules run.
import { api } from "../api";
import { sendNow } from "../api/connection";

export const opening = api.start();
sendNow();

let drawn = () => {};

/** Work that the first frame does not need waits for this, so that it does not compete for the CPU. */
export const firstFrame = new Promise<void>((resolve) => {
  drawn = resolve;
});

/** For the end of the first render. */
export function noteFirstRender() {
  requestAnimationFrame(() => setTimeout(drawn));
}

/** Text that is laid out before its font has come is laid out twice, and the search for a fallback font is slow. */
export const fontsLoaded = Promise.allSettled(
  ["Inter Variable", "JetBrains Mono Variable"].map((family) => document.fonts.load(`13px "${family}"`)),
);
