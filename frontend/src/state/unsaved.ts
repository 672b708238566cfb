// The stored copies of unsaved text, which outlive a crash.
import type { Checkout } from "./checkout";
import { showError } from "./overlays";
import { perCheckout } from "./stores";
import { dropTab, onTabMove, useTabs } from "./tabs";

/** Calls to Go can overtake each other, so all that touch the stored copies wait their turn. */
export const withStored = <T>(checkout: Checkout, call: () => Promise<T>) => checkout.inOrder("unsaved", call);

/** Holds a file's unsaved text in the page. */
export interface Holder {
  readonly path: string;
  /** Brings the stored copy up to date, and tells whether that worked. */
  storeNow(): Promise<boolean>;
}

export const holders = perCheckout(() => new Set<Holder>());

/** Gives the files whose text could not be stored. */
export async function storeUnsavedNow(checkout: Checkout): Promise<string[]> {
  const failed = await Promise.all(
    [...holders(checkout)].map(async (holder) => ((await holder.storeNow()) ? [] : holder.path)),
  );
  await checkout.inOrder("unsaved");
  return failed.flat();
}

/** Gives every file with stored text a tab, also if the tabs were last saved before it had one. */
export async function restoreUnsaved(checkout: Checkout) {
  onTabMove(checkout, (from, to) => {
    if (useTabs.get(checkout).unsaved.includes(from))
      withStored(checkout, () => checkout.api.moveUnsaved(from, to)).catch(showError);
  });
  const unsaved = await checkout.api.unsavedPaths();
  useTabs.set(checkout, ({ files }) => ({ unsaved, files: [...new Set([...files, ...unsaved])] }));
}

export function discardUnsaved(checkout: Checkout, path: string) {
  dropTab(checkout, path);
  withStored(checkout, () => checkout.api.dropUnsaved(path)).catch(showError);
}
