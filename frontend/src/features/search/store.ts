// The workspace search: what is asked and what was found. It lasts while the pane is out of sight.
import { explain, type TextQuery } from "../../api";
import type { Checkout } from "../../state/checkout";
import { focusOn } from "../../state/layout";
import { checkoutStore, perCheckout } from "../../state/stores";
import { editorState, openAt, openFile } from "../../state/tabs";
import { root } from "../../state/tree";
import { cursorOn, indexOfCursor, type RowCursor } from "../../ui/rowCursor";
import { searchByMeaning } from "./byMeaning";
import { followDismissed, type LeftOut } from "./dismissed";
import { type Group, groupMatches, groupPassages, type Row, rowsOf, without } from "./rows";

export interface Form extends TextQuery {
  byMeaning: boolean;
  replacing: boolean;
}

interface Found {
  form: Form;
  groups: Group[];
  cut?: boolean;
  skipped?: string[];
  note?: string;
}

interface Search extends LeftOut {
  form: Form;
  showsGlobs: boolean;
  /** The last answer, which stays on screen until the next is here. */
  found?: Found;
  error?: string;
  busy: boolean;
  collapsed: Set<string>;
  cursor: RowCursor;
  /** How long the last search took. */
  tookMs: number;
}

const unchosen = { match_case: false, whole_word: false, regex: false, byMeaning: false, replacing: false };
const fresh = { collapsed: new Set<string>(), dismissed: new Set<string>(), known: new Map(), cursor: { index: 0 } };

export const useSearch = checkoutStore<Search>(() => ({
  form: { text: "", replacement: "", include: "", exclude: "", ...unchosen },
  showsGlobs: false,
  busy: false,
  tookMs: 0,
  ...fresh,
}));

export const isReplacing = ({ replacing, byMeaning }: Form) => replacing && !byMeaning;

const typingPauseMs = 150;
const asking = perCheckout(() => ({ timer: 0, serial: 0 }));

async function ask(checkout: Checkout, form: Form, asked: number): Promise<Found | undefined> {
  // With no text, this only stops the search before.
  const {
    files = [],
    cut,
    skipped,
  } = await checkout.api.searchText(asked, form.byMeaning ? { ...form, text: "" } : form);
  if (!form.byMeaning) return form.text ? { form, groups: groupMatches(files), cut, skipped } : undefined;
  if (!form.text.trim()) return undefined;
  const { passages, note } = await searchByMeaning(checkout, form.text);
  return { form, groups: groupPassages(passages), note };
}

/** Searches now. Only the answer to the last call is shown. */
export async function search(checkout: Checkout) {
  clearTimeout(asking(checkout).timer);
  const asked = ++asking(checkout).serial;
  const began = performance.now();
  useSearch.set(checkout, { busy: true });
  const outcome = await ask(checkout, useSearch.get(checkout).form, asked).then(
    (found) => ({ found, error: undefined }),
    (error) => ({ found: undefined, error: explain(error) }),
  );
  if (asked !== asking(checkout).serial) return;
  useSearch.set(checkout, (before) => ({
    ...outcome,
    ...followDismissed(before, outcome.found?.groups ?? []),
    busy: false,
    tookMs: performance.now() - began,
  }));
}

/** These leave each file's matches as they are, so what was left out or folded stays so. */
const keepMatches = ["replacement", "replacing", "include", "exclude"];

export function setForm(checkout: Checkout, change: Partial<Form>) {
  const sameMatches = Object.keys(change).every((field) => keepMatches.includes(field));
  useSearch.set(checkout, ({ form }) => ({ form: { ...form, ...change }, busy: true, ...(sameMatches ? {} : fresh) }));
  asking(checkout).serial++;
  clearTimeout(asking(checkout).timer);
  asking(checkout).timer = window.setTimeout(() => search(checkout), typingPauseMs);
}

/** Shows the pane. A selection in the editor that lies within one line becomes the text. */
export function startSearch(checkout: Checkout, change: Partial<Form>) {
  const selection = document.activeElement?.closest(".cm-editor") ? editorState(checkout).cursor?.selection : undefined;
  const { form } = useSearch.get(checkout);
  const text = form.regex && !change.byMeaning ? selection?.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&") : selection;
  const wanted = Object.entries({ ...change, ...(text && !text.includes("\n") && { text }) });
  const changes = wanted.filter(([field, value]) => form[field as keyof Form] !== value);
  if (changes.length > 0) setForm(checkout, Object.fromEntries(changes));
  focusOn("search");
}

export function searchIn(checkout: Checkout, dir: string) {
  useSearch.set(checkout, { showsGlobs: true });
  const glob = dir.replace(/[\\*?[\]{}]/g, "\\$&").replaceAll(",", "?");
  startSearch(checkout, { include: dir === root ? "" : `./${glob}`, byMeaning: false });
}

export function shownGroups({ found, dismissed }: Pick<Search, "found" | "dismissed">): Group[] {
  return without(found?.groups ?? [], dismissed);
}

export function toggleGroup(checkout: Checkout, { key }: Row) {
  const collapsed = new Set(useSearch.get(checkout).collapsed);
  if (!collapsed.delete(key)) collapsed.add(key);
  useSearch.set(checkout, { collapsed });
}

export function dismiss(checkout: Checkout, { key }: Row) {
  useSearch.set(checkout, ({ dismissed }) => ({ dismissed: new Set(dismissed).add(key) }));
}

export function openHit(checkout: Checkout, { group, hit }: Row) {
  if (hit?.endLine) openFile(checkout, group.path, hit.line, hit.endLine);
  else if (hit) openAt(checkout, group.path, hit.line, hit.column, hit.end_column, true);
}

/** Opens the next or the previous hit that is on screen, and goes round at the ends. */
export function stepHit(checkout: Checkout, by: 1 | -1) {
  const state = useSearch.get(checkout);
  const rows = rowsOf(shownGroups(state), state.collapsed);
  const places = rows.flatMap((row, index) => (row.hit ? [index] : []));
  const from = indexOfCursor(rows, state.cursor);
  const next =
    by > 0 ? (places.find((n) => n > from) ?? places[0]) : (places.findLast((n) => n < from) ?? places.at(-1));
  if (next === undefined) throw new Error("there are no results; search the workspace first");
  useSearch.set(checkout, { cursor: cursorOn(rows, next) });
  openHit(checkout, rows[next] as Row);
  focusOn("editor");
}
