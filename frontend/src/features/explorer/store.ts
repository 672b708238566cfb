// The file tree's cursor, selection and operations in progress.
import type { Checkout } from "../../state/checkout";
import { focusOn } from "../../state/layout";
import { checkoutStore } from "../../state/stores";
import { useTabs } from "../../state/tabs";
import { isWithin, openFolders, parentOf, root, useTree } from "../../state/tree";

/** A name being typed in dir: a new one for path, or else that of a new file or folder. */
export interface Naming {
  dir: string;
  path?: string;
  isDir?: boolean;
}

interface Explorer {
  cursor?: string;
  /** The rows picked with Ctrl or Shift. */
  picked: string[];
  naming?: Naming;
  clipboard?: { paths: string[]; cut: boolean };
  /** The folder that a drag would drop into. */
  dropOn?: string;
  showsDeleted?: boolean;
}

export const useExplorer = checkoutStore<Explorer>((checkout): Explorer => {
  useTabs.subscribe(
    checkout,
    ({ active }, before) => active && active !== before.active && moveCursor(checkout, active),
  );
  useTree.subscribe(
    checkout,
    ({ expanded }, before) => expanded !== before.expanded && unpickHidden(checkout, expanded),
  );
  return { cursor: useTabs.get(checkout).active ?? undefined, picked: [] };
});

export function moveCursor(checkout: Checkout, cursor: string) {
  useExplorer.set(checkout, { cursor, picked: [] });
}

/** A row that a closed folder hides must not be deleted or moved along with those in sight. */
function unpickHidden(checkout: Checkout, expanded: string[]) {
  const { picked } = useExplorer.get(checkout);
  if (picked.length === 0) return;
  const open = new Set(expanded);
  const isOpen = (dir: string): boolean => dir === root || (open.has(dir) && isOpen(parentOf(dir)));
  useExplorer.set(checkout, { picked: picked.filter((path) => isOpen(parentOf(path))) });
}

/** What an action on a row applies to: all that is picked if the row is, with a folder standing for its files. */
export function subjects(checkout: Checkout, path: string): string[] {
  const { picked } = useExplorer.get(checkout);
  if (!picked.includes(path)) return [path];
  const all = new Set(picked);
  const inPicked = (other: string): boolean => other !== root && (all.has(other) || inPicked(parentOf(other)));
  return picked.filter((other) => !inPicked(parentOf(other)));
}

/** The folder in which a new thing goes when the cursor is on path. */
export function folderAt(checkout: Checkout, path = root): string {
  const siblings = useTree.get(checkout).folders.get(parentOf(path));
  const isDir = Array.isArray(siblings) && siblings.some((entry) => entry.path === path && entry.is_dir);
  return isDir ? path : parentOf(path);
}

export async function revealInTree(checkout: Checkout, path: string) {
  if (!isWithin(root, path)) throw new Error(`${path} is outside this folder`);
  await openFolders(checkout, parentOf(path));
  moveCursor(checkout, path);
  focusOn("files");
}

export async function startNaming(checkout: Checkout, naming: Naming) {
  await openFolders(checkout, naming.dir);
  useExplorer.set(checkout, { naming, picked: [] });
  focusOn("files");
}

export function showDeleted(checkout: Checkout) {
  useExplorer.set(checkout, { showsDeleted: true });
  focusOn("files");
}
