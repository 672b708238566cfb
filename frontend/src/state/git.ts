// The repository's status, kept current by the watcher.
import { explain, type GitStatus } from "../api";
import type { Checkout } from "./checkout";
import { soon } from "./coalesce";
import { checkoutStore, loader, perCheckout } from "./stores";

interface Git {
  /** Absent until first loaded. A new object means that any diff may be out of date. */
  status?: GitStatus;
  error?: string;
  marks: Map<string, string>;
}

export const useGit = checkoutStore<Git>(() => ({ marks: new Map() }));

function marksOf({ staged, unstaged, conflicts }: GitStatus): Map<string, string> {
  const marks = new Map<string, string>();
  for (const { path, mark } of [staged, unstaged, conflicts].flatMap(({ files }) => files ?? [])) {
    // A new file that has been edited since it was staged is still new.
    if (mark !== "M" || !marks.has(path)) marks.set(path, mark);
    for (let end = path.indexOf("/"); end > 0; end = path.indexOf("/", end + 1)) marks.set(path.slice(0, end), "•");
  }
  return marks;
}

/** Git's letter for a path (M, A, D, R, U for untracked, ! for a conflict), or • for a folder that holds such files. */
export function useGitMark(path: string): string | undefined {
  return useGit(({ marks }) => marks.get(path));
}

const shortestPauseMs = 100;
const pace = perCheckout(() => ({ pauseMs: shortestPauseMs }));

export const refreshGit = loader(async (checkout) => {
  const began = performance.now();
  try {
    const status = await checkout.api.gitStatus();
    useGit.set(checkout, { status, error: undefined, marks: marksOf(status) });
  } catch (error) {
    useGit.set(checkout, { error: explain(error) });
  }
  // While a build keeps writing, git runs for at most a third of the time.
  pace(checkout).pauseMs = Math.min(5000, Math.max(shortestPauseMs, 3 * (performance.now() - began)));
});

export function followGit(checkout: Checkout) {
  const refreshSoon = soon(
    () => refreshGit(checkout),
    () => pace(checkout).pauseMs,
  );
  checkout.onEvent("git_changed", refreshSoon);
  checkout.onEvent("files_changed", refreshSoon);
  checkout.onReload(() => refreshGit(checkout));
  // For what no watch reaches, such as the global config.
  checkout.onFocus(refreshSoon);
}
