import type { TextRange } from "../../api";
import type { TreeRow } from "../../ui/VirtualTree";

export interface Place {
  path: string;
  range: TextRange;
}

/** A place, or else the heading of a file. `all` is the places that the row stands for. */
export interface Row<T> extends TreeRow {
  path: string;
  place?: T;
  all: T[];
}

/** The places of a file must be next to each other. */
export function toRows<T extends Place>(places: T[], folded: ReadonlySet<string>): Row<T>[] {
  const rows: Row<T>[] = [];
  let heading: Row<T> | undefined;
  const taken = new Map<string, number>();
  for (const place of places) {
    if (heading?.path !== place.path) {
      heading = { key: place.path, depth: 0, open: !folded.has(place.path), path: place.path, all: [] };
      rows.push(heading);
    }
    heading.all.push(place);
    const start = `${place.path}\n${place.range.start.line}:${place.range.start.column}`;
    const duplicates = taken.get(start) ?? 0;
    taken.set(start, duplicates + 1);
    if (heading.open) rows.push({ key: `${start} ${duplicates}`, depth: 1, path: place.path, place, all: [place] });
  }
  return rows;
}
