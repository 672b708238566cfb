// The rows of the Git tab's one list.
import type { GitChange, GitCommit, GitStatus } from "../../api";
import type { WorkArea } from "../../state/gitDiff";
import { count } from "../../ui/format";

export type Item = { key: string } & (
  | { kind: "area"; area: WorkArea; total: number }
  | { kind: "file"; area: WorkArea; change: GitChange }
  | { kind: "heading" | "hint"; text: string }
  | { kind: "commit"; commit: GitCommit }
  | { kind: "older" }
);

export interface History {
  /** Absent until first loaded. */
  commits?: GitCommit[];
  error?: string;
  hasOlder?: boolean;
}

function areaItems(status: GitStatus, area: WorkArea): Item[] {
  const { files = [], total } = status[area];
  if (total === 0) return [];
  const items: Item[] = files.map((change) => ({ key: `${area} ${change.path}`, kind: "file", area, change }));
  if (total > files.length)
    items.push({ key: `${area}-more`, kind: "hint", text: `and ${count(total - files.length, "more file")}` });
  return [{ key: area, kind: "area", area, total }, ...items];
}

export function itemsOf(status: GitStatus, { commits, error, hasOlder }: History): Item[] {
  const changes = (["conflicts", "staged", "unstaged"] as const).flatMap((area) => areaItems(status, area));
  const history: Item[] = (commits ?? []).map((commit) => ({ key: commit.id, kind: "commit", commit }));
  if (changes.length === 0) changes.push({ key: "clean", kind: "hint", text: "No changes." });
  if (history.length === 0)
    history.push({ key: "empty", kind: "hint", text: error ?? (commits ? "No commits yet." : "Reading…") });
  if (hasOlder) history.push({ key: "older", kind: "older" });
  return [...changes, { key: "history", kind: "heading", text: "History" }, ...history];
}

export const isStop = (item?: Item) => item !== undefined && item.kind !== "hint" && item.kind !== "heading";

/**
 * Where the cursor is once the list has changed. It stays on its row, so that no key acts on a file
 * that slid under it. If the row has gone, it goes to the nearest file of the same area.
 */
export function stopAfter(before: Item[], index: number, items: Item[]): number {
  const places = new Map(items.map(({ key }, place) => [key, place]));
  const was = before[index];
  const isPeer = (item: Item) =>
    item === was || (item.kind === "file" && was?.kind === "file" && item.area === was.area);
  const nearest = [...before.slice(index), ...before.slice(0, index).reverse()].find(
    (item) => isStop(item) && isPeer(item) && places.has(item.key),
  );
  const from = (nearest && places.get(nearest.key)) ?? index;
  const next = items.findIndex((item, place) => place >= from && isStop(item));
  return next >= 0 ? next : items.findLastIndex(isStop);
}
