import { type Checkout, useCheckout } from "../../state/checkout";
import "./problems.css";
import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { focusOn, useFocusRequest } from "../../state/layout";
import { openAt } from "../../state/tabs";
import { splitPath } from "../../ui/format";
import { cursorOn, indexOfCursor, type RowCursor } from "../../ui/rowCursor";
import { VirtualTree } from "../../ui/VirtualTree";
import { type Place, type Row, toRows } from "./rows";

interface Props<T> {
  label: string;
  places: T[];
  draw: (place: T) => ReactNode;
  /** Drawn at the end of a row, for its place or for all those of its file. Mod+Enter calls onAct with them. */
  action?: (places: T[]) => ReactNode;
  onAct?: (places: T[]) => void;
  onEscape: () => void;
}

export function openPlace(checkout: Checkout, { path, range: { start, end } }: Place) {
  openAt(checkout, path, start.line, start.column, end.line === start.line ? end.column : undefined);
}

/** Places in files, under a heading for each file. */
export function PlaceList<T extends Place>({ label, places, draw, action, onAct, onEscape }: Props<T>) {
  const checkout = useCheckout();
  const scroller = useRef<HTMLDivElement>(null);
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => toRows(places, folded), [places, folded]);
  const [chosen, setChosen] = useState<RowCursor>({ index: 1 });
  const choose = (index: number) => setChosen(cursorOn(rows, index));
  const cursor = indexOfCursor(rows, chosen);
  const current = rows[cursor];
  useFocusRequest("problems", () => scroller.current?.focus());

  function toggle({ path }: Row<T>) {
    setFolded(new Set(folded.has(path) ? [...folded].filter((other) => other !== path) : [...folded, path]));
  }

  function activate(row: Row<T>, goThere: boolean) {
    if (!row.place) return toggle(row);
    openPlace(checkout, row.place);
    if (goThere) focusOn("editor");
  }

  return (
    <VirtualTree
      scroller={scroller}
      className="places"
      aria-label={label}
      rows={rows}
      cursor={cursor}
      onCursor={choose}
      onToggle={toggle}
      keys={{
        Enter: current && (() => activate(current, true)),
        " ": current && (() => activate(current, false)),
        "Mod+Enter": current && (() => onAct?.(current.all)),
        Escape: onEscape,
      }}
    >
      {(row, props, index) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree has the focus and the keys
        <div
          key={row.key}
          {...props}
          role="treeitem"
          className={`${props.className} place`}
          style={{ ...props.style, paddingLeft: row.place ? 31 : 8 }}
          aria-selected={index === cursor}
          onClick={() => {
            choose(index);
            activate(row, true);
          }}
        >
          {row.place ? draw(row.place) : <Heading row={row} />}
          <span className="grow" />
          {action?.(row.all)}
        </div>
      )}
    </VirtualTree>
  );
}

function Heading({ row: { path, all, open } }: { row: Row<Place> }) {
  const [folder, name] = splitPath(path);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <>
      <Chevron className="dim" />
      <span>{name}</span>
      {folder && <span className="dim clip">{folder.slice(0, -1)}</span>}
      <span className="dim">{all.length}</span>
    </>
  );
}
