import type { Cursor, Editor } from "../api";
import type { Checkout } from "./checkout";
import { focusOn } from "./layout";
import { checkoutStore, perCheckout } from "./stores";

export interface LineRange {
  start: number;
  end: number;
  /** Where the selection starts in the first line and ends in the last, from 1. Without them it is whole lines. */
  columns?: [start: number, end: number];
  /** It counts the saved file's lines, which unsaved edits may have moved. */
  onDisk?: boolean;
}

export interface Split {
  /** What the side without the focus shows: a file, or with null the page that is in front, such as Review. */
  other: string | null;
  focused: "left" | "right";
}

interface Tabs {
  files: string[];
  /** The file in the middle pane; null is review, or the inspector if that is in front. */
  active: string | null;
  /** Set while the inspector has a tab. It opens on the calls of a turn, or on the latest. */
  inspector?: { inFront: boolean; turn?: number };
  /** Set while a diff from git has a tab. */
  gitDiff?: { inFront: boolean; title: string };
  /** Set when Review has been put in front of Compare, which a candidate's chat opens on. */
  pastCompare?: boolean;
  /** Set while the preview of the running app has a tab. */
  app?: { inFront: boolean };
  /** The lines to show in the active file. */
  reveal?: LineRange;
  /** The files whose text differs from what is on disk. */
  unsaved: string[];
  /** Unsaved files whose tabs close once the user has said what to do with them. */
  closing: string[];
  /** By file, where the user has chosen between its source and its preview. */
  previews: Record<string, boolean>;
  wrap: boolean;
  /** Whether editors show who last changed each line. */
  blame?: boolean;
  /** Set while the pane has two sides. */
  split?: Split;
  /** Files and folders that have moved and whose old path is still free, the latest last. */
  moves: [from: string, to: string][];
}

export const useTabs = checkoutStore<Tabs>(() => ({
  files: [],
  active: null,
  unsaved: [],
  closing: [],
  previews: {},
  wrap: false,
  moves: [],
}));

const maxRecent = 10;
const maxVisited = 20;

interface Memory {
  /** The files that have been closed, the latest first. */
  recent: string[];
  /** The files that have been on screen, the latest first. */
  visited: string[];
  /** Asks the text on screen where the user is in it. */
  readCursor?: () => Cursor;
  moveListeners: MoveListener[];
}

const memory = perCheckout<Memory>(() => ({ recent: [], visited: [], moveListeners: [] }));

export function followVisits(checkout: Checkout) {
  const own = memory(checkout);
  useTabs.subscribe(checkout, ({ active }, before) => {
    if (active && active !== before.active) own.visited = [...new Set([active, ...own.visited])].slice(0, maxVisited);
  });
}

/** The files that were on screen, the latest first. The one that is there now comes last, so that Enter goes back. */
export function recentFiles(checkout: Checkout): string[] {
  const { files, active } = useTabs.get(checkout);
  const others = [...new Set([...memory(checkout).visited, ...files])].filter((path) => path !== active);
  return active ? [...others, active] : others;
}

export function offerCursor(checkout: Checkout, read: () => Cursor): () => void {
  const own = memory(checkout);
  own.readCursor = read;
  return () => {
    if (own.readCursor === read) own.readCursor = undefined;
  };
}

/** What the user is looking at, with the file on screen first. */
export function editorState(checkout: Checkout): Editor {
  const { files, active } = useTabs.get(checkout);
  const { recent, readCursor } = memory(checkout);
  return {
    open: active ? [active, ...files.filter((file) => file !== active)] : files,
    recent: recent.filter((file) => !files.includes(file)),
    cursor: readCursor?.(),
  };
}

/** The lines are the saved file's. With one the cursor goes to its start, so that typing replaces nothing. Two are selected. */
export function openFile(checkout: Checkout, path: string, start?: number, end?: number) {
  useTabs.set(checkout, ({ files }) => ({
    files: files.includes(path) ? files : [...files, path],
    active: path,
    reveal: start ? { start, end: end || start, columns: end ? undefined : [1, 1], onDisk: true } : undefined,
  }));
}

/** Opens a file with the cursor at a column of a line, or with some columns selected. */
export function openAt(
  checkout: Checkout,
  path: string,
  line: number,
  column: number,
  endColumn = column,
  onDisk = false,
) {
  openFile(checkout, path);
  useTabs.set(checkout, { reveal: { start: line, end: line, columns: [column, endColumn], onDisk } });
}

const without = (paths: string[], path: string) => paths.filter((other) => other !== path);

/** Closes tabs, and asks first about those with unsaved text. */
export function closeFile(checkout: Checkout, ...paths: string[]) {
  const { unsaved } = useTabs.get(checkout);
  for (const path of paths) if (!unsaved.includes(path)) dropTab(checkout, path);
  useTabs.set(checkout, { closing: paths.filter((path) => unsaved.includes(path)) });
}

export function dropTab(checkout: Checkout, path: string) {
  memory(checkout).recent = [path, ...without(memory(checkout).recent, path)].slice(0, maxRecent);
  useTabs.set(checkout, ({ files, active, unsaved, closing }) => {
    const rest = { files: without(files, path), unsaved: without(unsaved, path), closing: without(closing, path) };
    if (active !== path) return rest;
    const next = rest.files[Math.min(files.indexOf(path), rest.files.length - 1)];
    return { ...rest, active: next ?? null, reveal: undefined };
  });
}

export function markUnsaved(checkout: Checkout, path: string, isUnsaved: boolean) {
  const { unsaved, closing } = useTabs.get(checkout);
  if (unsaved.includes(path) === isUnsaved) return;
  if (closing.includes(path)) dropTab(checkout, path);
  else useTabs.set(checkout, { unsaved: isUnsaved ? [...unsaved, path] : without(unsaved, path) });
}

/** Opens closed tabs again, each where it was among some earlier tabs. */
export function reopenTabs(checkout: Checkout, paths: string[], earlier: Pick<Tabs, "files" | "active">) {
  const files = [...useTabs.get(checkout).files];
  for (const path of paths) if (!files.includes(path)) files.splice(earlier.files.indexOf(path), 0, path);
  useTabs.set(checkout, { files });
  if (earlier.active && paths.includes(earlier.active)) openFile(checkout, earlier.active);
}

export function editFile(checkout: Checkout, path: string | undefined) {
  if (!path) return;
  openFile(checkout, path);
  focusOn("editor");
}

export function reopenTab(checkout: Checkout) {
  editFile(checkout, editorState(checkout).recent?.[0]);
}

export function stepTab(checkout: Checkout, by: 1 | -1) {
  const { files, active } = useTabs.get(checkout);
  const from = active ? files.indexOf(active) : Math.min(0, -by);
  editFile(checkout, files.at((from + by) % files.length));
}

export const hasPreview = (path: string) => /\.(md|markdown|mdc|svg)$/i.test(path);

export function isPreviewing({ previews }: Tabs, path: string): boolean {
  return hasPreview(path) && (previews[path] ?? /\.svg$/i.test(path));
}

export function setPreviewing(checkout: Checkout, path: string, previewing: boolean) {
  useTabs.set(checkout, ({ previews }) => ({ previews: { ...previews, [path]: previewing } }));
}

function toBack({ inspector, gitDiff, app }: Tabs): Partial<Tabs> {
  return {
    active: null,
    inspector: inspector && { inFront: false },
    gitDiff: gitDiff && { ...gitDiff, inFront: false },
    app: app && { inFront: false },
  };
}

export function showAppTab(checkout: Checkout) {
  useTabs.set(checkout, (tabs) => ({ ...toBack(tabs), app: { inFront: true } }));
}

export function isShowingApp({ active, app }: Tabs): boolean {
  return active === null && app?.inFront === true;
}

export function showGitDiff(checkout: Checkout, title: string) {
  useTabs.set(checkout, (tabs) => ({ ...toBack(tabs), gitDiff: { inFront: true, title } }));
}

export function closeGitDiff(checkout: Checkout) {
  useTabs.set(checkout, { gitDiff: undefined });
}

export function isShowingGit({ active, gitDiff }: Tabs): boolean {
  return active === null && gitDiff?.inFront === true;
}

type MoveListener = (from: string, to: string) => void;

/** The listener is called for each tab's move just before it happens. */
export function onTabMove(checkout: Checkout, listener: MoveListener) {
  memory(checkout).moveListeners.push(listener);
}

/** Where a path is after a file, or a folder above it, has moved. */
export function afterMove(path: string, from: string, to: string): string {
  return path === from || path.startsWith(`${from}/`) ? to + path.slice(from.length) : path;
}

/** Keeps open and closed tabs on a file, or on a folder's files, that has moved. */
export function followMove(checkout: Checkout, from: string, to: string) {
  const { files, active, unsaved, split } = useTabs.get(checkout);
  const moved = (path: string) => {
    const target = afterMove(path, from, to);
    // Neither unsaved text may replace the other.
    return unsaved.includes(path) && unsaved.includes(target) ? path : target;
  };
  const own = memory(checkout);
  for (const path of files)
    if (moved(path) !== path) for (const listener of own.moveListeners) listener(path, moved(path));
  own.recent = [...new Set(own.recent.map((path) => afterMove(path, from, to)))];
  useTabs.set(checkout, {
    files: [...new Set(files.map(moved))],
    active: active && moved(active),
    unsaved: unsaved.map(moved),
    split: split && { ...split, other: split.other && moved(split.other) },
  });
}

export function showCompare(checkout: Checkout) {
  useTabs.set(checkout, (tabs) => ({ ...toBack(tabs), pastCompare: false }));
}

/** Whether Compare is in front, if the open chat has one. */
export const isComparing = (tabs: Tabs) =>
  tabs.active === null && !tabs.pastCompare && !isInspecting(tabs) && !isShowingGit(tabs) && !isShowingApp(tabs);

/** The page that shows where no file does. */
export function pageOf({ inspector, gitDiff, app, pastCompare }: Tabs, isCandidate: boolean) {
  if (inspector?.inFront) return "Inspector";
  if (gitDiff?.inFront) return "Diff";
  if (app?.inFront) return "Preview";
  return isCandidate && !pastCompare ? "Compare" : "Review";
}

export function showReview(checkout: Checkout) {
  useTabs.set(checkout, (tabs) => ({ ...toBack(tabs), pastCompare: true }));
  focusOn("review");
}

export function showInspector(checkout: Checkout, turn?: number) {
  useTabs.set(checkout, (tabs) => ({ ...toBack(tabs), inspector: { inFront: true, turn } }));
}

export function closeInspector(checkout: Checkout) {
  useTabs.set(checkout, { inspector: undefined });
}

export function isInspecting({ active, inspector }: Tabs): boolean {
  return active === null && inspector?.inFront === true;
}
