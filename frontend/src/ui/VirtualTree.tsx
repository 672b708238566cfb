import "./tree.css";
import { type ComponentProps, type KeyboardEvent, type ReactNode, type RefObject, useEffect, useId } from "react";
import { isShortcut } from "./keys";
import { useEvenRows } from "./useEvenRows";

export interface TreeRow {
  key: string;
  depth: number;
  /** Absent for a row that holds no others. */
  open?: boolean;
}

/** What a row's element must carry. */
type RowProps = Pick<ComponentProps<"div">, "id" | "role" | "className" | "style" | "aria-level" | "aria-expanded">;

interface Props<R> extends Omit<ComponentProps<"div">, "children" | "ref" | "onToggle"> {
  scroller: RefObject<HTMLDivElement | null>;
  rows: R[];
  cursor: number;
  /** extend is set while Shift is held. */
  onCursor: (index: number, extend: boolean) => void;
  onToggle: (row: R) => void;
  /** Further keys, by shortcut. They come before the tree's own. */
  keys: Record<string, (() => unknown) | undefined>;
  children: (row: R, props: RowProps, index: number) => ReactNode;
}

const rowHeight = 24;

/** A tree of any size, given as the flat list that is on screen. It holds the focus, and keeps its cursor in view. */
export function VirtualTree<R extends TreeRow>(props: Props<R>) {
  const { scroller, rows, cursor, onCursor, onToggle, keys, children, className = "", ...rest } = props;
  const id = useId();
  const { indexes, reveal } = useEvenRows(scroller, rows.length, rowHeight);
  const row = rows[cursor];
  // Rows that come and go above the cursor must not scroll the tree.
  useEffect(() => {
    if (row) reveal(cursor);
  }, [row?.key]);

  function onKey(press: KeyboardEvent) {
    if (press.target !== scroller.current) return;
    const page = Math.max(1, Math.floor(press.currentTarget.clientHeight / rowHeight) - 1);
    const to = (index: number) => () => onCursor(Math.max(0, Math.min(rows.length - 1, index)), press.shiftKey);
    const parent = () => rows.findLastIndex((other, n) => n < cursor && other.depth < (row?.depth ?? 0));
    const own = row && {
      ArrowDown: to(cursor + 1),
      ArrowUp: to(cursor - 1),
      "Shift+ArrowDown": to(cursor + 1),
      "Shift+ArrowUp": to(cursor - 1),
      PageDown: to(cursor + page),
      PageUp: to(cursor - page),
      Home: to(0),
      End: to(rows.length),
      ArrowRight: () => (row.open ? to(cursor + 1)() : row.open === false && onToggle(row)),
      ArrowLeft: () => (row.open ? onToggle(row) : row.depth > 0 && to(parent())()),
    };
    const all = [...Object.entries(keys), ...Object.entries(own ?? {})];
    const action = all.find(([shortcut, run]) => run && isShortcut(press, shortcut))?.[1];
    if (action) press.preventDefault();
    action?.();
  }

  return (
    <div
      {...rest}
      ref={scroller}
      className={`tree ${className}`}
      role="tree"
      tabIndex={0}
      aria-activedescendant={indexes.includes(cursor) ? `${id}${cursor}` : undefined}
      onKeyDown={onKey}
    >
      <div style={{ height: rows.length * rowHeight }}>
        {indexes.map((index) => {
          const shown = rows[index] as R;
          const rowProps: RowProps = {
            id: `${id}${index}`,
            role: "treeitem",
            className: `list-row ${index === cursor ? "at-cursor" : ""}`,
            style: { top: index * rowHeight, height: rowHeight, paddingLeft: 6 + shown.depth * 12 },
            "aria-level": shown.depth + 1,
            "aria-expanded": shown.open,
          };
          return children(shown, rowProps, index);
        })}
      </div>
    </div>
  );
}
