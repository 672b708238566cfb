import { create } from "zustand";
import type { Cursor, Editor } from "../api";
import { focusOn } from "./layout";

export interface LineRange {
  start: number;
  end: number;
  /** Where the selection starts in the first line and ends in the last, from 1. Without them it is whole lines. */
  columns?: [start: number, end: number];
  /** It counts the saved file's lines, which unsaved edits may have moved. */
  onDisk?: boolean;
}

interface Tabs {
  files: string[];
  /** The file in the middle pane; null is review, or the inspector if that is in front. */
  active: string | null;
  /** Set while the inspector has a tab. It opens on the calls of a turn, or on the latest. */
  inspector?: { inFront: boolean; turn?: number };
  /** Set while a diff from git has a tab. */
  gitDiff?: { inFront: boolean; title: string };
  /** The lines to show in the active file. */
  reveal?: LineRange;
  /** What the status bar says of the active file. */
  details?: string[];
  /** The files whose text differs from what is on disk. */
  unsaved: string[];
  /** Unsaved files whose tabs close once the user has said what to do with them. */
  closing: string[];
  /** By file, where the user has chosen between its source and its preview. */
  previews: Record<string, boolean>;
  wrap: boolean;
  /** Files and folders that have moved and whose old path is still free, the latest last. */
  moves: [from: string, to: string][];
}

export const useTabs = create<Tabs>(() => ({
  files: [],
  active: null,
  unsaved: [],
  closing: [],
  previews: {},
  wrap: false,
  moves: [],
}));

const maxRecent = 10;

/** The files that have been closed, the latest first. */
let recent: string[] = [];

/** Asks the text on screen where the user is in it. */
let readCursor: (() => Cursor) | undefined;

export function offerCursor(read: () => Cursor): () => void {
  readCursor = read;
  return () => {
    if (readCursor === read) readCursor = undefined;
  };
}

/** What the user is looking at, with the file on screen first. */
export function editorState(): Editor {
  const { files, active } = useTabs.getState();
  return {
    open: active ? [active, ...files.filter((file) => file !== active)] : files,
    recent: recent.filter((file) => !files.includes(file)),
    cursor: readCursor?.(),
  };
}

/** The lines are the saved file's. With one the cursor goes to its start, so that typing replaces nothing. Two are selected. */
export function openFile(path: string, start?: number, end?: number) {
  useTabs.setState(({ files }) => ({
    files: files.includes(path) ? files : [...files, path],
    active: path,
    reveal: start ? { start, end: end || start, columns: end ? undefined : [1, 1], onDisk: true } : undefined,
  }));
}

/** Opens a file with the cursor at a column of a line, or with some columns selected. */
export function openAt(path: string, line: number, column: number, endColumn = column, onDisk = false) {
  openFile(path);
  useTabs.setState({ reveal: { start: line, end: line, columns: [column, endColumn], onDisk } });
}

const without = (paths: string[], path: string) => paths.filter((other) => other !== path);

/** Closes tabs, and asks first about those with unsaved text. */
export function closeFile(...paths: string[]) {
  const { unsaved } = useTabs.getState();
  for (const path of paths) if (!unsaved.includes(path)) dropTab(path);
  useTabs.setState({ closing: paths.filter((path) => unsaved.includes(path)) });
}

export function dropTab(path: string) {
  recent = [path, ...without(recent, path)].slice(0, maxRecent);
  useTabs.setState(({ files, active, unsaved, closing }) => {
    const rest = { files: without(files, path), unsaved: without(unsaved, path), closing: without(closing, path) };
    if (active !== path) return rest;
    const next = rest.files[Math.min(files.indexOf(path), rest.files.length - 1)];
    return { ...rest, active: next ?? null, reveal: undefined };
  });
}

export function markUnsaved(path: string, isUnsaved: boolean) {
  const { unsaved, closing } = useTabs.getState();
  if (unsaved.includes(path) === isUnsaved) return;
  if (closing.includes(path)) dropTab(path);
  else useTabs.setState({ unsaved: isUnsaved ? [...unsaved, path] : without(unsaved, path) });
}

/** Opens closed tabs again, each where it was among some earlier tabs. */
export function reopenTabs(paths: string[], earlier: Pick<Tabs, "files" | "active">) {
  const files = [...useTabs.getState().files];
  for (const path of paths) if (!files.includes(path)) files.splice(earlier.files.indexOf(path), 0, path);
  useTabs.setState({ files });
  if (earlier.active && paths.includes(earlier.active)) openFile(earlier.active);
}

export function editFile(path: string | undefined) {
  if (!path) return;
  openFile(path);
  focusOn("editor");
}

export function reopenTab() {
  editFile(editorState().recent?.[0]);
}

export function stepTab(by: 1 | -1) {
  const { files, active } = useTabs.getState();
  const from = active ? files.indexOf(active) : Math.min(0, -by);
  editFile(files.at((from + by) % files.length));
}

export const hasPreview = (path: string) => /\.(md|markdown|mdc|svg)$/i.test(path);

export function isPreviewing({ previews }: Tabs, path: string): boolean {
  return hasPreview(path) && (previews[path] ?? /\.svg$/i.test(path));
}

export function setPreviewing(path: string, previewing: boolean) {
  useTabs.setState(({ previews }) => ({ previews: { ...previews, [path]: previewing } }));
}

function toBack({ inspector, gitDiff }: Tabs): Partial<Tabs> {
  return {
    active: null,
    inspector: inspector && { inFront: false },
    gitDiff: gitDiff && { ...gitDiff, inFront: false },
  };
}

export function showGitDiff(title: string) {
  useTabs.setState((tabs) => ({ ...toBack(tabs), gitDiff: { inFront: true, title } }));
}

export function closeGitDiff() {
  useTabs.setState({ gitDiff: undefined });
}

export function isShowingGit({ active, gitDiff }: Tabs): boolean {
  return active === null && gitDiff?.inFront === true;
}

type MoveListener = (from: string, to: string) => void;
const moveListeners = new Set<MoveListener>();

/** The listener hears of each tab's move just before it happens. */
export function onTabMove(listener: MoveListener) {
  moveListeners.add(listener);
}

/** Where a path is after a file, or a folder above it, has moved. */
export function afterMove(path: string, from: string, to: string): string {
  return path === from || path.startsWith(`${from}/`) ? to + path.slice(from.length) : path;
}

/** Keeps open and closed tabs on a file, or on a folder's files, that has moved. */
export function followMove(from: string, to: string) {
  const { files, active, unsaved } = useTabs.getState();
  const moved = (path: string) => {
    const target = afterMove(path, from, to);
    // Neither unsaved text may replace the other.
    return unsaved.includes(path) && unsaved.includes(target) ? path : target;
  };
  for (const path of files) if (moved(path) !== path) for (const listener of moveListeners) listener(path, moved(path));
  recent = [...new Set(recent.map((path) => afterMove(path, from, to)))];
  useTabs.setState({
    files: [...new Set(files.map(moved))],
    active: active && moved(active),
    unsaved: unsaved.map(moved),
  });
}

export function showReview() {
  useTabs.setState(toBack);
  focusOn("review");
}

export function showInspector(turn?: number) {
  useTabs.setState((tabs) => ({ ...toBack(tabs), inspector: { inFront: true, turn } }));
}

export function closeInspector() {
  useTabs.setState({ inspector: undefined });
}

export function isInspecting({ active, inspector }: Tabs): boolean {
  return active === null && inspector?.inFront === true;
}
