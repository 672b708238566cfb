// What the user does to files from the tree. Nothing is overwritten, and a move or a deletion can be undone.
import { api, type Deleted } from "../../api";
import { focusOn } from "../../state/layout";
import { noteMove } from "../../state/moves";
import { showError, toast } from "../../state/overlays";
import { closeFile, editFile, reopenTabs, useTabs } from "../../state/tabs";
import { childOf, followFiles, isWithin, moveExpanded, openFolders, parentOf } from "../../state/tree";
import { count, splitPath } from "../../ui/format";
import { moveCursor, type Naming, useExplorer } from "./store";

const nameOf = (path: string) => splitPath(path)[1];
const describe = (paths: string[]) => (paths.length === 1 ? nameOf(paths[0] ?? "") : count(paths.length, "item"));

/** Does the work for each item in turn, and gives the results of those that did not fail. */
async function each<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) await work(item).then((result) => results.push(result), showError);
  return results;
}

function undo<T>(items: T[], work: (item: T) => Promise<unknown>) {
  return { label: "Undo", run: () => each(items, work).then(() => focusOn("files")) };
}

async function show(path: string) {
  await openFolders(parentOf(path));
  moveCursor(path);
}

async function move([from, to]: [string, string]): Promise<[string, string]> {
  await api.moveEntry(from, to);
  noteMove(from, to);
  moveExpanded(from, to);
  followFiles([from, to]);
  await show(to);
  return [to, from];
}

/** Ends a naming. The name may hold slashes, and a new one that ends in a slash is a folder's. */
export async function applyName({ dir, path, isDir }: Naming, name: string) {
  const parts = name.split("/").filter((part) => part !== "" && part !== ".");
  if (parts.length === 0 || parts.includes("..")) throw new Error(`"${name}" cannot be a name; type another`);
  const target = childOf(dir, parts.join("/"));
  if (path) return void (await move([path, target]));
  const makesFolder = isDir === true || name.endsWith("/");
  await api.createEntry(target, makesFolder);
  await show(target);
  if (!makesFolder) editFile(target);
}

export const canMove = (path: string, dir: string) => parentOf(path) !== dir && !isWithin(path, dir);

export async function moveInto(paths: string[], dir: string) {
  const moves = paths.filter((path) => parentOf(path) !== dir);
  const backs = await each(moves, (path) => move([path, childOf(dir, nameOf(path))]));
  if (backs.length === 0) return;
  const text = `Moved ${describe(backs.map(([path]) => path))} to ${dir === "." ? "the top folder" : dir}.`;
  toast({ text, action: undo(backs, move) });
}

export async function paste(dir: string) {
  const { clipboard } = useExplorer.getState();
  if (!clipboard) throw new Error("cut or copy a file in the tree first");
  if (clipboard.cut) {
    useExplorer.setState({ clipboard: undefined });
    await moveInto(clipboard.paths, dir);
    return;
  }
  await each(clipboard.paths, async (path) =>
    show(await api.copyEntry(path, isWithin(path, dir) ? parentOf(path) : dir)),
  );
}

/** By deleted entry, what opens the tabs that closed with it. */
const reopeners = new Map<Deleted["id"], () => void>();

export async function restore({ id, path }: Deleted) {
  await api.restoreEntry(id);
  reopeners.get(id)?.();
  reopeners.delete(id);
  followFiles([path]);
  await show(path);
}

export async function remove(paths: string[]) {
  const deleted = await each(paths, (path) => api.deleteEntry(path));
  if (deleted.length === 0) return;
  const gone = deleted.map(({ path }) => path);
  const tabs = useTabs.getState();
  for (const { id, path } of deleted) {
    const closed = tabs.files.filter((file) => !tabs.unsaved.includes(file) && isWithin(path, file));
    closeFile(...closed);
    reopeners.set(id, () => reopenTabs(closed, tabs));
  }
  followFiles(gone);
  useExplorer.setState({ picked: [] });
  toast({ text: `Deleted ${describe(gone)}.`, action: undo(deleted, restore) });
}
