// Keeps exactly the dismissed matches hidden while their files change.
import type { Group, Hit } from "./rows";

/** A file's matches when a search last found it. */
interface Known {
  group: Group;
  /** The places of the matches that the user has just replaced. */
  replaced?: number[];
  /** What it was before the last replacement, to which Undo goes back. */
  origin?: Known;
}

/**
 * The index of a match after others were replaced. Only counting can distinguish identical matches.
 * A replacement may contain matches too, and the result is a fraction if replacements contain different numbers of them.
 */
function placeAfter(index: number, { group, replaced = [] }: Known, now: Group): number {
  const growth = (now.hits.length - group.hits.length) / replaced.length;
  return index + growth * replaced.filter((other) => other < index).length;
}

/** Finds a match again by its surrounding text, after an unknown edit. */
function lookAlike(hit: Hit, before: Hit[], after: Hit[]): Hit | undefined {
  const isIdentical = (other: Hit) =>
    other.before === hit.before && other.text === hit.text && other.after === hit.after;
  const [twins, twinsNow] = [before.filter(isIdentical), after.filter(isIdentical)];
  if (twins.length === twinsNow.length) return twinsNow[twins.indexOf(hit)];
  // An edit in its own line changes the text on one side of it.
  const inLine = after.filter(({ line }) => line === hit.line);
  return inLine.find((other) => other.before === hit.before) ?? inLine.find((other) => other.after === hit.after);
}

function successor(hit: Hit, { group, replaced, origin }: Known, now: Group): Hit | undefined {
  if (origin?.group.hash === now.hash) {
    const kept = now.hits.filter(({ index }) => !origin.replaced?.includes(index));
    return kept.find(({ index }) => placeAfter(index, origin, group) === hit.index);
  }
  const counted = replaced && now.hits[placeAfter(hit.index, { group, replaced }, now)];
  return counted ?? lookAlike(hit, group.hits, now.hits);
}

export interface LeftOut {
  /** The paths of files and the keys of hits. */
  dismissed: Set<string>;
  /** By path. A file stays here while a glob keeps it out of the results. */
  known: Map<string, Known>;
}

export function followDismissed(before: LeftOut, groups: Group[]): LeftOut {
  const [dismissed, known] = [new Set(before.dismissed), new Map(before.known)];
  for (const group of groups) {
    const last = known.get(group.path);
    if (last?.group.hash === group.hash) {
      known.set(group.path, { ...last, group });
      continue;
    }
    const isUndone = last?.origin?.group.hash === group.hash;
    known.set(group.path, { group, origin: isUndone ? last?.origin?.origin : last?.replaced && last });
    if (!last) continue;
    const left = last.group.hits.filter(({ key }) => dismissed.delete(key));
    for (const hit of left) {
      const moved = successor(hit, last, group);
      if (moved) dismissed.add(moved.key);
    }
  }
  return { dismissed, known };
}

/** Notes which matches of some files are being replaced. With no hits, it notes that none are. */
export function withReplaced(before: LeftOut["known"], groups: Group[]): LeftOut["known"] {
  const known = new Map(before);
  for (const { path, hash, hits } of groups) {
    const last = known.get(path);
    const replaced = hits.length > 0 ? hits.map(({ index }) => index) : undefined;
    if (last?.group.hash === hash) known.set(path, { ...last, replaced });
  }
  return known;
}
