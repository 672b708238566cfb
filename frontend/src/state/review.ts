// The pending changes, and the place in them.
import { create } from "zustand";
import { api, explain, type FileDiff, type PendingFile, type Review } from "../api";
import { coalesce } from "./coalesce";
import { showReview } from "./tabs";

export interface Cursor {
  path: string;
  /** Counts from 0. */
  hunk: number;
}

/** The loaded diffs of a list of files, and the place in them. */
export interface Diffs {
  /** By path. A diff may be older than its file; it stays on screen until the new one is here. */
  diffs: Map<string, FileDiff>;
  diffErrors: Map<string, string>;
  cursor?: Cursor;
  /** Changes whenever the cursor should be scrolled into view. */
  revealed: number;
}

interface ReviewState extends Diffs {
  /** Absent until first loaded. */
  pending?: Review;
  error?: string;
  /** Files that were accepted in full since the window opened. */
  accepted: string[];
  lastTurnOnly: boolean;
}

export const useReview = create<ReviewState>(() => ({
  diffs: new Map(),
  diffErrors: new Map(),
  accepted: [],
  lastTurnOnly: false,
  revealed: 0,
}));

/** The files to show. A move appears once, under its new name. */
export function shownFiles({ pending, lastTurnOnly }: Pick<ReviewState, "pending" | "lastTurnOnly">): PendingFile[] {
  return (pending?.files ?? []).filter((file) => !file.moved_to && (file.last_turn || !lastTurnOnly));
}

export const refreshReview = coalesce(async () => {
  try {
    const pending = await api.pending();
    const paths = new Set(pending.files?.map((file) => file.path));
    useReview.setState(({ diffs, accepted }) => ({
      pending,
      error: undefined,
      diffs: new Map([...diffs].filter(([path]) => paths.has(path))),
      diffErrors: new Map(),
      accepted: accepted.filter((path) => !paths.has(path)),
    }));
  } catch (error) {
    useReview.setState({ error: explain(error) });
  }
});

const loads = new WeakMap<PendingFile, Promise<void>>();
let asked = 0;
/** When each diff was asked for. An answer that a later one has overtaken would stay on screen for good. */
const ages = new WeakMap<FileDiff, number>();

async function fetchDiff(path: string) {
  const mine = ++asked;
  try {
    const diff = await api.diff(path);
    const held = useReview.getState().diffs.get(path);
    if (held && (ages.get(held) ?? 0) > mine) return;
    ages.set(diff, mine);
    useReview.setState(({ diffs }) => ({ diffs: new Map(diffs).set(path, diff) }));
  } catch (error) {
    useReview.setState(({ diffErrors }) => ({ diffErrors: new Map(diffErrors).set(path, explain(error)) }));
  }
}

/** Makes a file's diff current, asking at most once for each listing of the file. */
export function loadDiff(file: PendingFile): Promise<void> {
  const held = useReview.getState().diffs.get(file.path)?.file;
  if (held?.version === file.version && held.moved_from === file.moved_from) return Promise.resolve();
  const load = loads.get(file) ?? fetchDiff(file.path);
  loads.set(file, load);
  return load;
}

/** A move is one decision, however many places in it differ. */
export function stops(file: PendingFile): number {
  return file.moved_from ? 1 : file.hunks;
}

/** Where the cursor really is: when its hunk has been decided, on the next one. */
export function settle(files: PendingFile[], cursor?: Cursor): Cursor | undefined {
  const own = files.find((file) => file.path === cursor?.path);
  if (cursor && own && cursor.hunk < stops(own)) return cursor;
  const next = files.find((file) => !cursor || file.path > cursor.path) ?? files[0];
  return next && { path: next.path, hunk: 0 };
}

/** The hunk that the keys act on. Its diff is absent until loaded. */
export function atCursor() {
  const state = useReview.getState();
  const files = shownFiles(state);
  const cursor = settle(files, state.cursor);
  const file = files.find(({ path }) => path === cursor?.path);
  if (!cursor || !file) return undefined;
  const diff = state.diffs.get(file.path);
  return { cursor, file, diff, hunk: diff?.hunks?.[cursor.hunk] };
}

export function moveCursor(cursor: Cursor | undefined) {
  useReview.setState(({ revealed }) => ({ cursor, revealed: revealed + 1 }));
}

/** The hunk after or before the cursor's, wrapping round. */
export function stepped(files: PendingFile[], cursor: Cursor | undefined, by: 1 | -1): Cursor | undefined {
  const from = settle(files, cursor);
  if (!from) return undefined;
  const previous = files.at(files.findIndex((file) => file.path === from.path) - 1);
  if (by === -1 && from.hunk === 0 && previous) return { path: previous.path, hunk: stops(previous) - 1 };
  return settle(files, { path: from.path, hunk: from.hunk + by });
}

export function stepCursor(by: 1 | -1) {
  const state = useReview.getState();
  moveCursor(stepped(shownFiles(state), state.cursor, by));
}

export function revealInReview(path: string) {
  const file = useReview.getState().pending?.files?.find((other) => other.path === path);
  if (!file?.last_turn) useReview.setState({ lastTurnOnly: false });
  moveCursor({ path: file?.moved_to ?? path, hunk: 0 });
  showReview();
}
