// The open folder's index for semantic search.
import type { IndexStatus } from "../api";
import type { Checkout } from "./checkout";
import { showError } from "./overlays";
import { checkoutStore, loader } from "./stores";

/** Leaves the CPU to the window's first frames and review's first snapshot. */
const startDelay = 1500;

export const useSearchIndex = checkoutStore<{ status?: IndexStatus }>(() => ({}));

export const refreshIndex = loader(async (checkout) =>
  useSearchIndex.set(checkout, { status: await checkout.api.startIndex() }),
);

export const rebuildIndex = (checkout: Checkout) => checkout.api.rebuildIndex().then(() => refreshIndex(checkout));

/** Starts the index of a checkout that has just opened, and follows it. */
export function followIndex(checkout: Checkout) {
  const refresh = () => void refreshIndex(checkout).catch(showError);
  const timer = setTimeout(refresh, startDelay);
  const refreshIfStarted = () => useSearchIndex.get(checkout).status && refresh();
  checkout.onEvent("index_changed", refresh);
  checkout.onEvent("settings_changed", refreshIfStarted);
  checkout.onReload(refreshIfStarted);
  checkout.onClose(() => clearTimeout(timer));
}
