import { useCheckout } from "../../state/checkout";
import "./search.css";
import { Search, SearchX } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import { useTabs } from "../../state/tabs";
import { count } from "../../ui/format";
import { Empty, Loading, Notice, Spinner } from "../../ui/Status";
import { Results } from "./Results";
import { countHits } from "./rows";
import { SearchForm } from "./SearchForm";
import { search, shownGroups, useSearch } from "./store";

const settleMs = 500;

/** Searches again when files have changed, and on coming back into sight. */
function useFreshResults() {
  const checkout = useCheckout();
  useEffect(() => {
    let timer: number | undefined;
    const refresh = () => {
      timer = undefined;
      const { form, busy } = useSearch.get(checkout);
      if (busy) refreshSoon();
      else if (form.text) search(checkout);
    };
    const refreshSoon = () => {
      // While a build keeps writing, searching takes at most a quarter of the time.
      timer ??= window.setTimeout(refresh, Math.max(settleMs, 3 * useSearch.get(checkout).tookMs));
    };
    const stops = [
      checkout.onEvent("files_changed", () => useSearch.get(checkout).form.byMeaning || refreshSoon()),
      checkout.onEvent("index_changed", () => useSearch.get(checkout).form.byMeaning && refreshSoon()),
    ];
    if (useSearch.get(checkout).found) refresh();
    return () => {
      clearTimeout(timer);
      for (const stop of stops) stop();
    };
  }, []);
}

export default function SearchPane() {
  const { found, dismissed, error, busy, form } = useSearch();
  const groups = useMemo(() => shownGroups({ found, dismissed }), [found, dismissed]);
  const hasUnsaved = useTabs(({ unsaved }) => unsaved.length > 0);
  const scroller = useRef<HTMLDivElement>(null);
  useFreshResults();
  const hits = countHits(groups);
  const summary = found?.form.byMeaning ? count(hits, "passage") : count(hits, "match", "matches");
  return (
    <div className="pane search-pane" aria-busy={busy}>
      <SearchForm onLeave={() => scroller.current?.focus()} />
      <div className="search-notes">
        {error && <Notice tone="error">{error}</Notice>}
        {found && (
          <p className="row dim" role="status">
            <span className="grow clip">{hits > 0 && `${summary} in ${count(groups.length, "file")}`}</span>
            {busy && <Spinner />}
          </p>
        )}
        {found?.cut && <Notice>These are the first 10,000 matches. Narrow the search to see the rest.</Notice>}
        {found?.note && <Notice>{found.note}</Notice>}
        {found?.skipped && (
          <Notice>
            Did not search {count(found.skipped.length, "file")}, such as {found.skipped[0]}.
          </Notice>
        )}
        {found && hasUnsaved && <Notice>Unsaved edits are not searched.</Notice>}
      </div>
      {hits > 0 && <Results groups={groups} scroller={scroller} />}
      {found && hits === 0 && <Empty icon={SearchX} title="No results" hint={whyNothing(form)} />}
      {!found &&
        !error &&
        (busy && form.text ? (
          <Loading />
        ) : (
          <Empty icon={Search} title="Search every file" hint={emptyHint(form.byMeaning)} />
        ))}
    </div>
  );
}

function emptyHint(byMeaning: boolean): string {
  return byMeaning
    ? "Describe what the code does, such as “retry a failed payment”."
    : "Type some text or a regular expression, or search by meaning.";
}

function whyNothing({ include, exclude, byMeaning }: { include: string; exclude: string; byMeaning: boolean }): string {
  if (byMeaning) return "Try other words, or search for exact text.";
  if (include || exclude) return "Check the files to include and exclude.";
  return "Ignored, hidden and binary files are not searched.";
}
