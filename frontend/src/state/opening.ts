// The page imports this first, so that Go opens the folder and the fonts load while its other modules run.
import { api } from "../api";

export const opening = api.start();

let drawn = () => {};

/** What the first frame can do without waits for this, and so leaves the machine to it. */
export const firstFrame = new Promise<void>((resolve) => {
  drawn = resolve;
});

/** For the end of the first render. */
export function noteFirstRender() {
  requestAnimationFrame(() => setTimeout(drawn));
}

/** Text that is laid out before its font has come is laid out twice, and the search for a stand-in is slow. */
export const fontsLoaded = Promise.allSettled(
  ["Inter Variable", "JetBrains Mono Variable"].map((family) => document.fonts.load(`13px "${family}"`)),
);
