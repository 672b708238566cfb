// The stored copies of unsaved text, which outlive a crash.
import { explain } from "../api";
import type { Checkout } from "./checkout";
import { showError } from "./overlays";
import { perCheckout } from "./stores";
import { dropTab, onTabMove, useTabs } from "./tabs";

/** The calls that touch open documents and unsaved text run in the order in which they are made. */
export const documentsOf = perCheckout((checkout) => checkout.apiWith({ queue: "documents" }));

/** For a call that needs the edits that have been sent, without a round trip to wait for them. */
export const afterDocuments = (checkout: Checkout, signal: AbortSignal) =>
  checkout.apiWith({ queue: "documents", follows: true, signal });

/** Makes storeUnsavedNow wait for an edit that is being sent. */
export const whileSending = (checkout: Checkout, sending: Promise<unknown>) => checkout.inOrder("edits", () => sending);

/** Returns the files whose text could not be stored. */
export async function storeUnsavedNow(checkout: Checkout): Promise<string[]> {
  await checkout.inOrder("edits");
  return documentsOf(checkout).storeUnsaved();
}

/** Gives every file with stored text a tab, also if the tabs were last saved before it had one. */
export async function restoreUnsaved(checkout: Checkout) {
  onTabMove(checkout, (from, to) => {
    if (useTabs.get(checkout).unsaved.includes(from)) documentsOf(checkout).moveUnsaved(from, to).catch(showError);
  });
  checkout.onEvent("unsaved_not_kept", ({ paths, text }) =>
    showError(`The unsaved edits to ${paths} could not be backed up, so save them soon. ${explain(text)}`),
  );
  const unsaved = await checkout.api.unsavedPaths();
  useTabs.set(checkout, ({ files }) => ({ unsaved, files: [...new Set([...files, ...unsaved])] }));
}

export function discardUnsaved(checkout: Checkout, path: string) {
  dropTab(checkout, path);
  documentsOf(checkout).dropUnsaved(path).catch(showError);
}
