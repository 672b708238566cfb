/** A cursor in a list whose rows come and go. */
export interface RowCursor {
  index: number;
  key?: string;
}

type Rows = { key: string }[];

export const cursorOn = (rows: Rows, index: number): RowCursor => ({ index, key: rows[index]?.key });

/** The cursor stays on its row, so that no key acts on one that slid under it. If the row has gone, it keeps its place. */
export function indexOfCursor(rows: Rows, { index, key }: RowCursor): number {
  const found = rows[index]?.key === key ? index : rows.findIndex((row) => row.key === key);
  return Math.min(found >= 0 ? found : index, rows.length - 1);
}
