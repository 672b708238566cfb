import type { FoundFile, Passage, ReplaceTarget, TextMatch } from "../../api";
import type { TreeRow } from "../../ui/VirtualTree";

/** A match in a file, or a passage that was found by its meaning. */
export interface Hit extends TextMatch {
  /** Its place among the file's matches. */
  index: number;
  /** Its file, line and column. */
  key: string;
  /** Set for a passage. */
  endLine?: number;
}

export interface Group {
  path: string;
  hash: string;
  hits: Hit[];
}

export interface Row extends TreeRow {
  group: Group;
  /** Absent for the file's own row. */
  hit?: Hit;
}

export function groupMatches(files: FoundFile[]): Group[] {
  return files.map(({ path, hash, matches = [] }) => ({
    path,
    hash,
    hits: matches.map((match, index) => ({ ...match, index, key: `${path}\n${match.line}:${match.column}` })),
  }));
}

/** Groups passages by file, the file with the best one first. */
export function groupPassages(passages: Passage[]): Group[] {
  const groups = new Map<string, Group>();
  for (const [index, { path, start_line, end_line, text }] of passages.entries()) {
    const lines = text.split("\n").map((line) => line.trim());
    const summary = lines.find((line) => /^[\p{L}_]/u.test(line)) ?? lines.find(Boolean) ?? "";
    const group = groups.get(path) ?? { path, hash: "", hits: [] };
    const place = { line: start_line, endLine: end_line, column: 1, end_column: 1 };
    group.hits.push({ ...place, index, key: `${path}\n${index}`, before: summary.slice(0, 200), text: "", after: "" });
    groups.set(path, group);
  }
  return [...groups.values()];
}

/** dismissed has the paths of files and the keys of hits. */
export function without(groups: Group[], dismissed: Set<string>): Group[] {
  if (dismissed.size === 0) return groups;
  return groups
    .map((group) => ({ ...group, hits: group.hits.filter(({ key }) => !dismissed.has(key)) }))
    .filter(({ path, hits }) => hits.length > 0 && !dismissed.has(path));
}

export function rowsOf(groups: Group[], collapsed: Set<string>): Row[] {
  return groups.flatMap((group) => {
    const open = !collapsed.has(group.path);
    const hits = open ? group.hits.map((hit) => ({ key: hit.key, depth: 1, group, hit })) : [];
    return [{ key: group.path, depth: 0, open, group }, ...hits];
  });
}

export function countHits(groups: Group[]): number {
  return groups.reduce((sum, { hits }) => sum + hits.length, 0);
}

export function targetsOf(groups: Group[]): ReplaceTarget[] {
  return groups.map(({ path, hash, hits }) => ({ path, hash, matches: hits.map(({ index }) => index) }));
}
