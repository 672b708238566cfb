import type { CodeSymbol } from "../../api";
import type { TreeRow } from "../../ui/VirtualTree";

export interface Row extends TreeRow {
  symbol: CodeSymbol;
}

/** The rows of an outline that no folded one hides. A key is the symbol's name, so that a fold outlasts edits. */
export function toRows(symbols: CodeSymbol[], folded: ReadonlySet<string>): Row[] {
  const rows: Row[] = [];
  const seen = new Map<string, number>();
  let hiddenBelow = Infinity;
  for (const [n, symbol] of symbols.entries()) {
    const { depth, qualified } = symbol;
    seen.set(qualified, (seen.get(qualified) ?? 0) + 1);
    if (depth > hiddenBelow) continue;
    const key = `${qualified} ${seen.get(qualified)}`;
    const open = (symbols[n + 1]?.depth ?? 0) > depth ? !folded.has(key) : undefined;
    hiddenBelow = open === false ? depth : Infinity;
    rows.push({ key, depth, open, symbol });
  }
  return rows;
}
