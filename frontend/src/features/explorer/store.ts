// The place in the file tree, and what is under way there.
import { create } from "zustand";
import { focusOn } from "../../state/layout";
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

export const useExplorer = create<Explorer>(() => ({ picked: [] }));

export function moveCursor(cursor: string) {
  useExplorer.setState({ cursor, picked: [] });
}

useTabs.subscribe(({ active }, before) => active && active !== before.active && moveCursor(active));

// A row that a closed folder hides must not be deleted or moved along with those in sight.
useTree.subscribe(({ expanded }, before) => {
  const { picked } = useExplorer.getState();
  if (expanded === before.expanded || picked.length === 0) return;
  const open = new Set(expanded);
  const isOpen = (dir: string): boolean => dir === root || (open.has(dir) && isOpen(parentOf(dir)));
  useExplorer.setState({ picked: picked.filter((path) => isOpen(parentOf(path))) });
});

/** What an action on a row applies to: all that is picked if the row is, with a folder standing for its files. */
export function subjects(path: string): string[] {
  const { picked } = useExplorer.getState();
  if (!picked.includes(path)) return [path];
  const all = new Set(picked);
  const inPicked = (other: string): boolean => other !== root && (all.has(other) || inPicked(parentOf(other)));
  return picked.filter((other) => !inPicked(parentOf(other)));
}

/** The folder in which a new thing goes when the cursor is on path. */
export function folderAt(path = root): string {
  const siblings = useTree.getState().folders.get(parentOf(path));
  const isDir = Array.isArray(siblings) && siblings.some((entry) => entry.path === path && entry.is_dir);
  return isDir ? path : parentOf(path);
}

export async function revealInTree(path: string) {
  if (!isWithin(root, path)) throw new Error(`${path} lies outside this folder`);
  await openFolders(parentOf(path));
  moveCursor(path);
  focusOn("files");
}

export async function startNaming(naming: Naming) {
  await openFolders(naming.dir);
  useExplorer.setState({ naming, picked: [] });
  focusOn("files");
}

export function showDeleted() {
  useExplorer.setState({ showsDeleted: true });
  focusOn("files");
}
