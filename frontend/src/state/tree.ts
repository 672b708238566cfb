// The file tree, and notifications of changes on disk.
import { type Entry, explain } from "../api";
import type { Checkout } from "./checkout";
import { checkoutStore, loader, perCheckout } from "./stores";

export const root = ".";

interface Tree {
  expanded: string[];
  /** By folder: its entries, or why it cannot be read. */
  folders: Map<string, Entry[] | string>;
}

export const useTree = checkoutStore<Tree>(() => ({ expanded: [], folders: new Map() }));

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/"))) || root;
}

export function childOf(dir: string, name: string): string {
  return dir === root ? name : `${dir}/${name}`;
}

/** Whether path is top or lies below it. */
export function isWithin(top: string, path: string): boolean {
  return top === root ? !/^(\/|[a-z]:[\\/])/i.test(path) : `${path}/`.startsWith(`${top}/`);
}

const stale = perCheckout(() => new Set<string>());

const loadStale = loader(async (checkout) => {
  const dirs = [...stale(checkout)];
  stale(checkout).clear();
  const loaded = await Promise.all(
    dirs.map(async (dir) => [dir, await checkout.api.entries(dir).catch(explain)] as const),
  );
  useTree.set(checkout, ({ folders }) => ({ folders: new Map([...folders, ...loaded]) }));
});

async function load(checkout: Checkout, dirs: string[]) {
  for (const dir of dirs) stale(checkout).add(dir);
  if (dirs.length > 0) await loadStale(checkout);
}

export function setExpanded(checkout: Checkout, dir: string, open: boolean) {
  const others = useTree.get(checkout).expanded.filter((other) => other !== dir);
  useTree.set(checkout, { expanded: open ? [...others, dir] : others });
  if (open) load(checkout, [dir]);
}

/** Opens a folder and those above it, and waits for their entries. */
export async function openFolders(checkout: Checkout, dir: string) {
  const dirs: string[] = [];
  for (; dir !== root; dir = parentOf(dir)) dirs.push(dir);
  useTree.set(checkout, ({ expanded }) => ({ expanded: [...new Set([...expanded, ...dirs])] }));
  await load(checkout, [root, ...dirs]);
}

/** Keeps the open folders of a moved one open. */
export function moveExpanded(checkout: Checkout, from: string, to: string) {
  const moved = (dir: string) => (isWithin(from, dir) ? to + dir.slice(from.length) : dir);
  useTree.set(checkout, ({ expanded }) => ({ expanded: [...new Set(expanded.map(moved))] }));
}

type Listener = (touches: (path: string) => boolean) => void;
const listeners = perCheckout(() => new Set<Listener>());

export function onFilesChanged(checkout: Checkout, listener: Listener): () => void {
  listeners(checkout).add(listener);
  return () => listeners(checkout).delete(listener);
}

/** Reloads what these paths affect. Without paths, anything may have changed. */
export function followFiles(checkout: Checkout, paths?: string[]) {
  const changed = new Set(paths);
  const touches = (path: string): boolean => !paths || changed.has(path) || (path !== root && touches(parentOf(path)));
  const parents = new Set(paths?.map(parentOf));
  const rulesChanged = paths?.some((path) => path.endsWith(".gitignore"));
  const loaded = load(
    checkout,
    [root, ...useTree.get(checkout).expanded].filter((dir) => rulesChanged || parents.has(dir) || touches(dir)),
  );
  for (const listener of listeners(checkout)) listener(touches);
  return loaded;
}
