import type { Replaced } from "../../api";
import type { Checkout } from "../../state/checkout";
import { ask, showError, toast } from "../../state/overlays";
import { count } from "../../ui/format";
import { withReplaced } from "./dismissed";
import { countHits, type Group, type Row, targetsOf } from "./rows";
import { isReplacing, search, shownGroups, startSearch, useSearch } from "./store";

const maxNamed = 3;

function reportRefusals({ refused = [] }: Replaced) {
  if (refused.length === 0) return;
  const more = refused.length > maxNamed ? `; and ${refused.length - maxNamed} more` : "";
  showError(`Left ${count(refused.length, "file")} unchanged: ${refused.slice(0, maxNamed).join("; ")}${more}`);
}

export async function undoReplace(checkout: Checkout) {
  const undone = await checkout.api.undoReplace();
  reportRefusals(undone);
  if (undone.paths) toast({ text: `Undid the replacement in ${count(undone.paths.length, "file")}.` });
  await search(checkout);
}

/** Holds a checkout from a replacement until fresh results are on screen, because the earlier ones are stale. */
const working = new WeakSet<Checkout>();

const noteReplaced = (checkout: Checkout, groups: Group[]) =>
  useSearch.set(checkout, ({ known }) => ({ known: withReplaced(known, groups) }));

async function replace(checkout: Checkout, groups: Group[], shown = useSearch.get(checkout)) {
  if (working.has(checkout) || !shown.found) return;
  working.add(checkout);
  try {
    // Before the call, because the watcher may start a search that sees the new text first.
    noteReplaced(checkout, groups);
    const done = await checkout.api.replaceText(
      { ...shown.found.form, replacement: shown.form.replacement },
      targetsOf(groups),
    );
    reportRefusals(done);
    const written = new Set(done.paths);
    noteReplaced(
      checkout,
      groups.filter(({ path }) => !written.has(path)).map((group) => ({ ...group, hits: [] })),
    );
    const matches = count(countHits(groups.filter(({ path }) => written.has(path))), "match", "matches");
    const action = { label: "Undo", run: () => undoReplace(checkout).catch(showError) };
    if (written.size > 0) toast({ text: `Replaced ${matches} in ${count(written.size, "file")}.`, action });
    await search(checkout);
  } catch (error) {
    showError(error);
  }
  working.delete(checkout);
}

export function replaceRow(checkout: Checkout, { group, hit }: Row) {
  return replace(checkout, [hit ? { ...group, hits: [hit] } : group]);
}

export async function replaceAll(checkout: Checkout) {
  if (!isReplacing(useSearch.get(checkout).form)) return startSearch(checkout, { replacing: true, byMeaning: false });
  if (useSearch.get(checkout).busy) await search(checkout);
  const shown = useSearch.get(checkout);
  const groups = shownGroups(shown);
  if (groups.length === 0) return showError("There is nothing to replace. Search for some text first.");
  const what = `${count(countHits(groups), "match", "matches")} in ${count(groups.length, "file")}`;
  const how = shown.form.replacement ? `become "${shown.form.replacement}"` : "be removed";
  const rest = shown.found?.cut ? " Matches beyond the limit are not replaced; run Replace again for those." : "";
  const text = `${what} will ${how}.${rest}`;
  if (await ask({ title: "Replace all?", text, confirm: "Replace" })) await replace(checkout, groups, shown);
}
