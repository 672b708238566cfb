// What the user does to files from the tree. Nothing is overwritten, and a move or a deletion can be undone.
import type { Deleted } from "../../api";
import type { Checkout } from "../../state/checkout";
import { focusOn } from "../../state/layout";
import { noteMove } from "../../state/moves";
import { showError, toast } from "../../state/overlays";
import { perCheckout } from "../../state/stores";
import { closeFile, editFile, reopenTabs, useTabs } from "../../state/tabs";
import { childOf, followFiles, isWithin, moveExpanded, openFolders, parentOf } from "../../state/tree";
import { count, splitPath } from "../../ui/format";
import { moveCursor, type Naming, useExplorer } from "./store";

const nameOf = (path: string) => splitPath(path)[1];
const describe = (paths: string[]) => (paths.length === 1 ? nameOf(paths[0] ?? "") : count(paths.length, "item"));

/** Does the work for each item in turn, and returns the results of those that did not fail. */
async function each<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) await work(item).then((result) => results.push(result), showError);
  return results;
}

function undo<T>(items: T[], work: (item: T) => Promise<unknown>) {
  return { label: "Undo", run: () => each(items, work).then(() => focusOn("files")) };
}

async function show(checkout: Checkout, path: string) {
  await openFolders(checkout, parentOf(path));
  moveCursor(checkout, path);
}

async function move(checkout: Checkout, [from, to]: [string, string]): Promise<[string, string]> {
  await checkout.api.moveEntry(from, to);
  noteMove(checkout, from, to);
  moveExpanded(checkout, from, to);
  followFiles(checkout, [from, to]);
  await show(checkout, to);
  return [to, from];
}

/** Applies a typed name. It may contain slashes, and a new name that ends in a slash creates a folder. */
export async function applyName(checkout: Checkout, { dir, path, isDir }: Naming, name: string) {
  const parts = name.split("/").filter((part) => part !== "" && part !== ".");
  if (parts.length === 0 || parts.includes("..")) throw new Error(`"${name}" is not a valid file or folder name`);
  const target = childOf(dir, parts.join("/"));
  if (path) return void (await move(checkout, [path, target]));
  const makesFolder = isDir === true || name.endsWith("/");
  await checkout.api.createEntry(target, makesFolder);
  await show(checkout, target);
  if (!makesFolder) editFile(checkout, target);
}

export const canMove = (path: string, dir: string) => parentOf(path) !== dir && !isWithin(path, dir);

export async function moveInto(checkout: Checkout, paths: string[], dir: string) {
  const moves = paths.filter((path) => parentOf(path) !== dir);
  const backs = await each(moves, (path) => move(checkout, [path, childOf(dir, nameOf(path))]));
  if (backs.length === 0) return;
  const text = `Moved ${describe(backs.map(([path]) => path))} to ${dir === "." ? "the root folder" : dir}.`;
  toast({ text, action: undo(backs, (it) => move(checkout, it)) });
}

export async function paste(checkout: Checkout, dir: string) {
  const { clipboard } = useExplorer.get(checkout);
  if (!clipboard) throw new Error("cut or copy a file in the tree first");
  if (clipboard.cut) {
    useExplorer.set(checkout, { clipboard: undefined });
    await moveInto(checkout, clipboard.paths, dir);
    return;
  }
  await each(clipboard.paths, async (path) =>
    show(checkout, await checkout.api.copyEntry(path, isWithin(path, dir) ? parentOf(path) : dir)),
  );
}

/** For each deleted entry, a function that reopens the tabs that closed with it. */
const reopeners = perCheckout(() => new Map<Deleted["id"], () => void>());

export async function restore(checkout: Checkout, { id, path }: Deleted) {
  await checkout.api.restoreEntry(id);
  reopeners(checkout).get(id)?.();
  reopeners(checkout).delete(id);
  followFiles(checkout, [path]);
  await show(checkout, path);
}

export async function remove(checkout: Checkout, paths: string[]) {
  const deleted = await each(paths, (path) => checkout.api.deleteEntry(path));
  if (deleted.length === 0) return;
  const gone = deleted.map(({ path }) => path);
  const tabs = useTabs.get(checkout);
  for (const { id, path } of deleted) {
    const closed = tabs.files.filter((file) => !tabs.unsaved.includes(file) && isWithin(path, file));
    closeFile(checkout, ...closed);
    reopeners(checkout).set(id, () => reopenTabs(checkout, closed, tabs));
  }
  followFiles(checkout, gone);
  useExplorer.set(checkout, { picked: [] });
  toast({ text: `Deleted ${describe(gone)}.`, action: undo(deleted, (it) => restore(checkout, it)) });
}
