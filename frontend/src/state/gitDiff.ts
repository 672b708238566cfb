// The git diff that has a tab, and the cursor in it.
import { explain, type GitArea, type GitChange, type GitChanges, type GitCommit, type PendingFile } from "../api";
import type { Checkout } from "./checkout";
import { useGit } from "./git";
import { focusOn } from "./layout";
import type { Cursor, Diffs } from "./review";
import { checkoutStore, loader } from "./stores";
import { showGitDiff, useTabs } from "./tabs";

export type WorkArea = Exclude<GitArea, "commit" | "branch">;

export const areaTitles: Record<WorkArea, string> = { conflicts: "Conflicts", staged: "Staged", unstaged: "Unstaged" };

interface GitDiff extends Diffs {
  area: GitArea;
  commit?: GitCommit;
  /** What the branch is compared with. "" is the default branch. */
  base?: string;
  /** The commit's or the branch's files, or why they cannot be listed. */
  committed?: GitChanges | string;
  branch?: { base: string; commits: number };
}

const nothingLoaded = () => ({
  diffs: new Map(),
  diffErrors: new Map(),
  cursor: undefined,
  committed: undefined,
  base: undefined,
  branch: undefined,
});

export const useGitDiff = checkoutStore<GitDiff>((checkout): GitDiff => {
  useGit.subscribe(checkout, () => (useGitDiff.get(checkout).area === "branch" ? listBranch : dropUnlisted)(checkout));
  return { area: "unstaged", revealed: 0, ...nothingLoaded() };
});

export function moveGitCursor(checkout: Checkout, cursor: Cursor | undefined) {
  useGitDiff.set(checkout, ({ revealed }) => ({ cursor, revealed: revealed + 1 }));
}

/** With a path, it shows that file and leaves the focus where it is. */
export function showChanges(checkout: Checkout, area: WorkArea, path?: string) {
  if (useGitDiff.get(checkout).area !== area) useGitDiff.set(checkout, { area, commit: undefined, ...nothingLoaded() });
  showGitDiff(checkout, areaTitles[area]);
  if (path) moveGitCursor(checkout, { path, hunk: 0 });
  else focusOn("git-diff");
}

export function showCommit(checkout: Checkout, commit: GitCommit) {
  useGitDiff.set(checkout, { area: "commit", commit, ...nothingLoaded() });
  showGitDiff(checkout, `Commit ${commit.id.slice(0, 7)}`);
  return listCommit(checkout, commit);
}

async function listCommit(checkout: Checkout, commit: GitCommit) {
  const committed = await checkout.api.gitChanged(commit.id).catch(explain);
  if (useGitDiff.get(checkout).commit === commit) useGitDiff.set(checkout, { committed });
}

/** Shows all that has changed since the branch left base, committed or not. */
export function showBranch(checkout: Checkout, base = "") {
  useGitDiff.set(checkout, { area: "branch", commit: undefined, ...nothingLoaded(), base });
  showGitDiff(checkout, "Branch changes");
  return listBranch(checkout);
}

const listBranch = loader(async (checkout) => {
  const { base } = useGitDiff.get(checkout);
  if (base === undefined || !useTabs.get(checkout).gitDiff) return;
  const listed = await checkout.api.gitBranchChanges(base).then(
    ({ changes, ...branch }) => ({ committed: changes, branch }),
    (error) => ({ committed: explain(error), branch: undefined }),
  );
  if (useGitDiff.get(checkout).base !== base) return;
  useGitDiff.set(checkout, listed);
  dropUnlisted(checkout);
});

export interface DiffTab extends Pick<GitDiff, "area" | "commit" | "base"> {
  title: string;
  inFront: boolean;
}

export function diffTab(checkout: Checkout): DiffTab | undefined {
  const { gitDiff } = useTabs.get(checkout);
  const { area, commit, base } = useGitDiff.get(checkout);
  return gitDiff && { ...gitDiff, area, commit, base };
}

export function restoreDiffTab(checkout: Checkout, { area, commit, base, ...gitDiff }: DiffTab) {
  useGitDiff.set(checkout, { area, commit, base });
  useTabs.set(checkout, { gitDiff });
  if (commit) listCommit(checkout, commit);
  else listBranch(checkout);
}

export function listedChanges(
  checkout: Checkout,
  { area, committed } = useGitDiff.get(checkout),
  { status } = useGit.get(checkout),
) {
  return area === "commit" || area === "branch" ? committed : status?.[area];
}

/** The files as a list of diffs wants them. Counts come with a file's diff. */
export function filesOf(changes: GitChange[], diffs: Diffs["diffs"]): PendingFile[] {
  return changes.map(({ path, from, mark }) => {
    const status = mark === "D" ? "deleted" : mark === "A" || mark === "U" ? "added" : "modified";
    const loaded = diffs.get(path)?.file;
    const file = loaded ?? {
      path,
      status,
      moved_from: from,
      kind: "text",
      hunks: 0,
      added: 0,
      removed: 0,
      version: "",
    };
    return file.hunks > 0 ? file : { ...file, hunks: 1 };
  });
}

/** By listing and path. Each new status is a new listing. */
const loads = new WeakMap<object, Map<string, Promise<void>>>();

/** Makes a file's diff current, asking at most once for each listing. */
export function loadGitDiff(checkout: Checkout, { path }: { path: string }): Promise<void> {
  const { area, commit, base, diffs, diffErrors } = useGitDiff.get(checkout);
  const listing = listedChanges(checkout);
  if (typeof listing !== "object") return Promise.resolve();
  const asked = loads.get(listing) ?? new Map<string, Promise<void>>();
  loads.set(listing, asked);
  const earlier = asked.get(path);
  if (earlier && (diffs.has(path) || diffErrors.has(path) || underWay.has(earlier))) return earlier;
  const isWanted = () => {
    const now = useGitDiff.get(checkout);
    return now.area === area && now.commit === commit && now.base === base;
  };
  const load = checkout.api.gitDiff(area, commit?.id ?? base ?? "", path).then(
    (diff) => {
      const held = useGitDiff.get(checkout).diffs.get(path)?.file;
      // A stale answer is still better than none.
      if (!isWanted() || (held && (listing !== listedChanges(checkout) || held.version === diff.file.version))) return;
      useGitDiff.set(checkout, (now) => ({ diffs: new Map(now.diffs).set(path, diff) }));
    },
    (error) => {
      if (!isWanted() || listing !== listedChanges(checkout)) return;
      useGitDiff.set(checkout, (now) => ({ diffErrors: new Map(now.diffErrors).set(path, explain(error)) }));
    },
  );
  asked.set(path, load);
  underWay.add(load);
  load.finally(() => underWay.delete(load));
  return load;
}

const underWay = new Set<Promise<void>>();

/** A file that leaves an area may come back with other changes. */
function dropUnlisted(checkout: Checkout) {
  const { area, diffs } = useGitDiff.get(checkout);
  const listing = listedChanges(checkout);
  if (area === "commit" || typeof listing !== "object") return;
  const paths = new Set(listing.files?.map(({ path }) => path));
  useGitDiff.set(checkout, { diffs: new Map([...diffs].filter(([path]) => paths.has(path))), diffErrors: new Map() });
}
