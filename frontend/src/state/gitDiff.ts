// The diff from git that has a tab, and the place in it.
import { create } from "zustand";
import { api, explain, type GitArea, type GitChange, type GitChanges, type GitCommit, type PendingFile } from "../api";
import { useGit } from "./git";
import { focusOn } from "./layout";
import type { Cursor, Diffs } from "./review";
import { showGitDiff, useTabs } from "./tabs";

export type WorkArea = Exclude<GitArea, "commit">;

export const areaTitles: Record<WorkArea, string> = { conflicts: "Conflicts", staged: "Staged", unstaged: "Unstaged" };

interface GitDiff extends Diffs {
  area: GitArea;
  commit?: GitCommit;
  /** The commit's files, or why they cannot be listed. */
  committed?: GitChanges | string;
}

const nothingLoaded = () => ({ diffs: new Map(), diffErrors: new Map(), cursor: undefined, committed: undefined });

export const useGitDiff = create<GitDiff>(() => ({ area: "unstaged", revealed: 0, ...nothingLoaded() }));

export function moveGitCursor(cursor: Cursor | undefined) {
  useGitDiff.setState(({ revealed }) => ({ cursor, revealed: revealed + 1 }));
}

/** With a path, it shows that file and leaves the focus where it is. */
export function showChanges(area: WorkArea, path?: string) {
  if (useGitDiff.getState().area !== area) useGitDiff.setState({ area, commit: undefined, ...nothingLoaded() });
  showGitDiff(areaTitles[area]);
  if (path) moveGitCursor({ path, hunk: 0 });
  else focusOn("git-diff");
}

export function showCommit(commit: GitCommit) {
  useGitDiff.setState({ area: "commit", commit, ...nothingLoaded() });
  showGitDiff(`Commit ${commit.id.slice(0, 7)}`);
  return listCommit(commit);
}

async function listCommit(commit: GitCommit) {
  const committed = await api.gitChanged(commit.id).catch(explain);
  if (useGitDiff.getState().commit === commit) useGitDiff.setState({ committed });
}

export interface DiffTab extends Pick<GitDiff, "area" | "commit"> {
  title: string;
  inFront: boolean;
}

export function diffTab(): DiffTab | undefined {
  const { gitDiff } = useTabs.getState();
  const { area, commit } = useGitDiff.getState();
  return gitDiff && { ...gitDiff, area, commit };
}

export function restoreDiffTab({ area, commit, ...gitDiff }: DiffTab) {
  useGitDiff.setState({ area, commit });
  useTabs.setState({ gitDiff });
  if (commit) listCommit(commit);
}

export function listedChanges({ area, committed } = useGitDiff.getState(), { status } = useGit.getState()) {
  return area === "commit" ? committed : status?.[area];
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
export function loadGitDiff({ path }: { path: string }): Promise<void> {
  const { area, commit, diffs, diffErrors } = useGitDiff.getState();
  const listing = listedChanges();
  if (typeof listing !== "object") return Promise.resolve();
  const asked = loads.get(listing) ?? new Map<string, Promise<void>>();
  loads.set(listing, asked);
  const earlier = asked.get(path);
  if (earlier && (diffs.has(path) || diffErrors.has(path) || underWay.has(earlier))) return earlier;
  const isWanted = () => useGitDiff.getState().area === area && useGitDiff.getState().commit === commit;
  const load = api.gitDiff(area, commit?.id ?? "", path).then(
    (diff) => {
      const held = useGitDiff.getState().diffs.get(path)?.file;
      // An answer that a later listing has overtaken is still better than none.
      if (!isWanted() || (held && (listing !== listedChanges() || held.version === diff.file.version))) return;
      useGitDiff.setState((now) => ({ diffs: new Map(now.diffs).set(path, diff) }));
    },
    (error) => {
      if (!isWanted() || listing !== listedChanges()) return;
      useGitDiff.setState((now) => ({ diffErrors: new Map(now.diffErrors).set(path, explain(error)) }));
    },
  );
  asked.set(path, load);
  underWay.add(load);
  load.finally(() => underWay.delete(load));
  return load;
}

const underWay = new Set<Promise<void>>();

// A file that leaves an area may come back with other changes.
useGit.subscribe(() => {
  const { area, diffs } = useGitDiff.getState();
  const listing = listedChanges();
  if (area === "commit" || typeof listing !== "object") return;
  const paths = new Set(listing.files?.map(({ path }) => path));
  useGitDiff.setState({ diffs: new Map([...diffs].filter(([path]) => paths.has(path))), diffErrors: new Map() });
});
