// The pending changes, and the cursor in them.
import { useMemo } from "react";
import { explain, type FileDiff, type PendingFile, type Review, type Scope } from "../api";
import { useChats } from "./chats";
import type { Checkout } from "./checkout";
import { moveComments } from "./commentPlaces";
import { foldBulk, folderOf, type Grouping, type Narrowing, type ScopedFile } from "./reviewGroups";
import { checkoutStore, loader } from "./stores";
import { showReview } from "./tabs";

export interface Cursor {
  path: string;
  /** Counts from 0. */
  hunk: number;
}

/** The loaded diffs of a list of files, and the cursor in them. */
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
  /** For the editor, which shows all of a file's hunks whatever the pane is narrowed to. */
  wholeDiffs: Map<string, FileDiff>;
  /** The pane shows the open chat's last turn, or a group, or else everything. */
  lastTurnOnly: boolean;
  narrowing?: Narrowing;
  /** The files within that scope, where there is one. */
  scoped?: ScopedFile[];
  filter: string;
  grouping: Grouping;
}

export const useReview = checkoutStore<ReviewState>(() => ({
  diffs: new Map(),
  wholeDiffs: new Map(),
  diffErrors: new Map(),
  accepted: [],
  lastTurnOnly: false,
  filter: "",
  grouping: "none",
  revealed: 0,
}));

/** A move appears once, under its new name. */
export function matching(files: ScopedFile[] | undefined, filter: string): ScopedFile[] {
  const part = filter.trim().toLowerCase();
  return (files ?? []).filter((file) => !file.moved_to && file.path.toLowerCase().includes(part));
}

type Listing = Pick<ReviewState, "pending" | "scoped" | "narrowing" | "filter">;

/** What the pane shows: all of it, and the same divided into single files and bulk output. */
export function shown({ pending, scoped, narrowing, filter }: Listing) {
  const inFolder = ({ path }: PendingFile) => narrowing?.folder === undefined || folderOf(path) === narrowing.folder;
  const all = matching(scoped ?? pending?.files, filter).filter(inFolder);
  return { all, ...(filter || narrowing?.scope?.command ? { single: all, bulk: [] } : foldBulk(all)) };
}

export function useShown() {
  const pending = useReview((review) => review.pending);
  const scoped = useReview((review) => review.scoped);
  const narrowing = useReview((review) => review.narrowing);
  const filter = useReview((review) => review.filter);
  return useMemo(() => shown({ pending, scoped, narrowing, filter }), [pending, scoped, narrowing, filter]);
}

function currentScope(checkout: Checkout): Scope | undefined {
  const { lastTurnOnly, narrowing } = useReview.get(checkout);
  return lastTurnOnly ? { chat: useChats.get(checkout).active, last_turn: true } : narrowing?.scope;
}

const sameScope = (a?: Scope, b?: Scope) => JSON.stringify(a) === JSON.stringify(b);

async function listWithin(checkout: Checkout, scope: Scope): Promise<ScopedFile[]> {
  const { files = [] } = await checkout.api.pendingOverview(scope);
  // Name the last turn explicitly, so that a decision still applies to it if the next turn begins meanwhile.
  const turn = files[0]?.sources?.find(({ chat, last_turn }) => scope.last_turn && last_turn && chat === scope.chat);
  return files.map((file) => ({ ...file, scope: turn ? { chat: turn.chat, checkpoint: turn.checkpoint } : scope }));
}

export const refreshReview = loader(async (checkout) => {
  try {
    const scope = currentScope(checkout);
    const [pending, scoped] = await Promise.all([
      checkout.api.pendingOverview({}),
      scope && listWithin(checkout, scope),
    ]);
    if (!sameScope(scope, currentScope(checkout))) return; // whatever changed it has asked for another refresh
    const paths = new Set(pending.files?.map((file) => file.path));
    const shownScope = scoped?.[0]?.scope;
    useReview.set(checkout, ({ diffs, wholeDiffs, accepted, narrowing }) => ({
      pending,
      scoped,
      error: undefined,
      diffs: new Map([...diffs].filter(([path, diff]) => paths.has(path) && sameScope(scopeOf(diff), shownScope))),
      wholeDiffs: new Map([...wholeDiffs].filter(([path]) => paths.has(path))),
      diffErrors: new Map(),
      accepted: accepted.filter((path) => !paths.has(path)),
      // With nothing left to narrow, the next changes must not arrive hidden.
      ...(!pending.files && { filter: "" }),
      ...(!pending.files && narrowing && { narrowing: undefined, scoped: undefined }),
    }));
  } catch (error) {
    useReview.set(checkout, { error: explain(error) });
  }
});

/** Nothing is shown until the new listing arrives, so that no decision applies to more than the user sees. */
function narrow(checkout: Checkout, narrowing: Narrowing | undefined, lastTurnOnly: boolean) {
  const before = currentScope(checkout);
  useReview.set(checkout, { narrowing, lastTurnOnly });
  if (sameScope(before, currentScope(checkout))) return Promise.resolve();
  useReview.set(checkout, { scoped: currentScope(checkout) && [], diffs: new Map() });
  return refreshReview(checkout);
}

export const narrowTo = (checkout: Checkout, { label, scope, folder }: Narrowing) =>
  narrow(checkout, { label, scope, folder }, false);

export const toggleLastTurn = (checkout: Checkout) =>
  narrow(checkout, undefined, !useReview.get(checkout).lastTurnOnly);

export function showAllChanges(checkout: Checkout) {
  useReview.set(checkout, { filter: "" });
  return narrow(checkout, undefined, false);
}

export function followReview(checkout: Checkout) {
  checkout.onEvent("review_changed", () => refreshReview(checkout));
  useChats.subscribe(checkout, ({ active }, before) => {
    if (active === before.active || !useReview.get(checkout).lastTurnOnly) return;
    useReview.set(checkout, { scoped: [] });
    refreshReview(checkout);
  });
}

const scopeOf = (diff: FileDiff) => (diff.file as ScopedFile).scope;

let asked = 0;
/** When each diff was requested. Without this, a stale answer could replace a newer one and stay on screen. */
const ages = new WeakMap<FileDiff, number>();

/** Returns a function that makes a file's diff current, asking at most once for each listing of the file. */
function diffLoader(into: "diffs" | "wholeDiffs") {
  const loads = new WeakMap<PendingFile, Promise<void>>();
  async function fetchDiff(checkout: Checkout, { path, scope }: ScopedFile) {
    const mine = ++asked;
    try {
      const answer = await checkout.api.diffIn(path, scope ?? {});
      const diff = scope ? { ...answer, file: { ...answer.file, scope } } : answer;
      const state = useReview.get(checkout);
      const held = state[into].get(path);
      if (held && (ages.get(held) ?? 0) > mine) return;
      if (into === "diffs" && !sameScope(scope, state.scoped?.[0]?.scope)) return;
      ages.set(diff, mine);
      moveComments(checkout, path, false, diff.after);
      if (into === "diffs") moveComments(checkout, path, true, diff.before);
      useReview.set(checkout, { [into]: new Map(state[into]).set(path, diff) });
    } catch (error) {
      useReview.set(checkout, ({ diffErrors }) => ({ diffErrors: new Map(diffErrors).set(path, explain(error)) }));
    }
  }
  return (checkout: Checkout, file: ScopedFile): Promise<void> => {
    const held = useReview.get(checkout)[into].get(file.path)?.file;
    const facts = ["version", "moved_from", "committed", "unknown"] as const;
    if (held && facts.every((fact) => held[fact] === file[fact])) return Promise.resolve();
    const load = loads.get(file) ?? fetchDiff(checkout, file);
    loads.set(file, load);
    return load;
  };
}

export const loadDiff = diffLoader("diffs");
export const loadWholeDiff = diffLoader("wholeDiffs");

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
export function atCursor(checkout: Checkout) {
  const state = useReview.get(checkout);
  const files = shown(state).single;
  const cursor = settle(files, state.cursor);
  const file = files.find(({ path }) => path === cursor?.path);
  if (!cursor || !file) return undefined;
  const diff = state.diffs.get(file.path);
  return { cursor, file, diff, hunk: diff?.hunks?.[cursor.hunk] };
}

export function moveCursor(checkout: Checkout, cursor: Cursor | undefined) {
  useReview.set(checkout, ({ revealed }) => ({ cursor, revealed: revealed + 1 }));
}

/** The hunk after or before the cursor's, wrapping round. */
export function stepped(files: PendingFile[], cursor: Cursor | undefined, by: 1 | -1): Cursor | undefined {
  const from = settle(files, cursor);
  if (!from) return undefined;
  const previous = files.at(files.findIndex((file) => file.path === from.path) - 1);
  if (by === -1 && from.hunk === 0 && previous) return { path: previous.path, hunk: stops(previous) - 1 };
  return settle(files, { path: from.path, hunk: from.hunk + by });
}

export function stepCursor(checkout: Checkout, by: 1 | -1) {
  const state = useReview.get(checkout);
  moveCursor(checkout, stepped(shown(state).single, state.cursor, by));
}

/** Shows a file within a group, or else widens the filter until the file is visible. */
export async function revealInReview(checkout: Checkout, path: string, group?: Narrowing) {
  const target = useReview.get(checkout).pending?.files?.find((other) => other.path === path)?.moved_to ?? path;
  const holds = ({ path }: PendingFile) => path === target;
  showReview(checkout);
  if (group) await narrowTo(checkout, group);
  else if (!shown(useReview.get(checkout)).all.some(holds)) await showAllChanges(checkout);
  const output = shown(useReview.get(checkout)).bulk.find(({ files }) => files.some(holds));
  if (output) await narrowTo(checkout, output);
  moveCursor(checkout, { path: target, hunk: 0 });
}
