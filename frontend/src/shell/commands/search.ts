import { type Action, actionGroups } from "../../features/explorer/actions";
import { revealInTree, useExplorer } from "../../features/explorer/store";
import { startSearch, stepHit, useSearch } from "../../features/search/store";
import type { Checkout } from "../../state/checkout";
import { useTabs } from "../../state/tabs";
import { root, useTree } from "../../state/tree";
import { type Command, viewTakesKeys } from "./command";

const inSearchPane = () => Boolean(document.activeElement?.closest(".search-pane"));
const hasResults = (checkout: Checkout) =>
  useSearch.get(checkout).found !== undefined && !document.activeElement?.closest(".xterm");

const replacing = (name: "replaceAll" | "undoReplace") => async (checkout: Checkout) =>
  (await import("../../features/search/replace"))[name](checkout);

function revealOpenFile(checkout: Checkout) {
  const { active } = useTabs.get(checkout);
  if (!active) throw new Error("open a file first");
  return revealInTree(checkout, active);
}

/** Acts on the tree's cursor, which follows the open file. The tree itself takes the keys. */
function onEntry({ id, label, shortcut, run, onRoot }: Action): Command {
  const runAtCursor = (checkout: Checkout) => {
    const path = useExplorer.get(checkout).cursor ?? (onRoot ? root : undefined);
    if (!path) throw new Error("open a file, or choose one in the tree, first");
    return run(checkout, path);
  };
  return { id, title: `Files: ${label}`, shortcut, when: viewTakesKeys, run: runAtCursor };
}

export const searchCommands: Command[] = [
  {
    id: "search-text",
    title: "Search: Find in files",
    shortcut: "Mod+Shift+F",
    run: (checkout) => startSearch(checkout, { byMeaning: false }),
    yieldsToShell: true,
  },
  {
    id: "search-replace",
    title: "Search: Replace in files",
    shortcut: "Mod+Shift+H",
    run: (checkout) => startSearch(checkout, { byMeaning: false, replacing: true }),
  },
  {
    id: "search-meaning",
    title: "Search: Find by meaning",
    run: (checkout) => startSearch(checkout, { byMeaning: true }),
  },
  {
    id: "search-next",
    title: "Search: Next result",
    shortcut: "F4",
    run: (checkout) => stepHit(checkout, 1),
    when: hasResults,
  },
  {
    id: "search-previous",
    title: "Search: Previous result",
    shortcut: "Shift+F4",
    run: (checkout) => stepHit(checkout, -1),
    when: hasResults,
  },
  {
    id: "search-replace-all",
    title: "Search: Replace all",
    shortcut: "Mod+Alt+Enter",
    run: replacing("replaceAll"),
    when: inSearchPane,
  },
  { id: "search-undo-replace", title: "Search: Undo the last replacement", run: replacing("undoReplace") },
  { id: "reveal-open-file", title: "Files: Reveal the open file", run: revealOpenFile },
  {
    id: "collapse-folders",
    title: "Files: Collapse all folders",
    run: (checkout) => useTree.set(checkout, { expanded: [] }),
  },
  ...actionGroups.flat().map(onEntry),
];
