// The actions on a row, for the tree's keys, its menu and the palette.
import { api } from "../../api";
import type { Checkout } from "../../state/checkout";
import { parentOf, root } from "../../state/tree";
import { searchIn } from "../search/store";
import { paste, remove } from "./changes";
import { folderAt, showDeleted, startNaming, subjects, useExplorer } from "./store";

export interface Action {
  id: string;
  label: string;
  /** The tree takes it while it has the focus. */
  shortcut?: string;
  run: (checkout: Checkout, path: string) => unknown;
  /** It also works on the top folder. */
  onRoot?: boolean;
}

const hold = (cut: boolean) => (checkout: Checkout, path: string) =>
  useExplorer.set(checkout, { clipboard: { paths: subjects(checkout, path), cut } });

function absolute(top: string, path: string): string {
  const joined = path === root ? top : `${top.replace(/[\\/]$/, "")}/${path}`;
  return top.startsWith("/") ? joined : joined.replaceAll("/", "\\");
}

export const create = (isDir: boolean) => (checkout: Checkout, path?: string) =>
  startNaming(checkout, { dir: folderAt(checkout, path), isDir });

/** In the groups that the menu shows. */
export const actionGroups: Action[][] = [
  [
    { id: "new-file", label: "New file", run: create(false), onRoot: true },
    { id: "new-folder", label: "New folder", run: create(true), onRoot: true },
    {
      id: "find-in-folder",
      label: "Find in folder",
      shortcut: "Shift+Alt+F",
      run: (checkout, path) => searchIn(checkout, folderAt(checkout, path)),
    },
    {
      id: "reveal-entry",
      label: "Show in the file manager",
      shortcut: "Mod+Alt+R",
      run: (checkout, path) => checkout.api.revealEntry(path),
      onRoot: true,
    },
  ],
  [
    { id: "cut-entry", label: "Cut", shortcut: "Mod+X", run: hold(true) },
    { id: "copy-entry", label: "Copy", shortcut: "Mod+C", run: hold(false) },
    {
      id: "paste-entry",
      label: "Paste",
      shortcut: "Mod+V",
      run: (checkout, path) => paste(checkout, folderAt(checkout, path)),
      onRoot: true,
    },
  ],
  [
    {
      id: "copy-path",
      label: "Copy path",
      shortcut: "Mod+Alt+C",
      run: (checkout, path) =>
        api.copy(
          subjects(checkout, path)
            .map((each) => absolute(checkout.path, each))
            .join("\n"),
        ),
      onRoot: true,
    },
    {
      id: "copy-relative-path",
      label: "Copy relative path",
      shortcut: "Mod+Shift+Alt+C",
      run: (checkout, path) => api.copy(subjects(checkout, path).join("\n")),
    },
  ],
  [
    {
      id: "rename-entry",
      label: "Rename",
      shortcut: "F2",
      run: (checkout, path) => startNaming(checkout, { dir: parentOf(path), path }),
    },
    {
      id: "delete-entry",
      label: "Delete",
      shortcut: "Delete",
      run: (checkout, path) => remove(checkout, subjects(checkout, path)),
    },
    { id: "show-deleted", label: "Recently deleted", run: showDeleted, onRoot: true },
  ],
];
