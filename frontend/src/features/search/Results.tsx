import { ChevronDown, ChevronRight, Replace, X } from "lucide-react";
import { type MouseEvent, type RefObject, useMemo } from "react";
import { type Checkout, useCheckout } from "../../state/checkout";
import { focusOn } from "../../state/layout";
import { IconButton } from "../../ui/Button";
import { splitPath } from "../../ui/format";
import { cursorOn, indexOfCursor } from "../../ui/rowCursor";
import { VirtualTree } from "../../ui/VirtualTree";
import { replaceRow } from "./replace";
import { type Group, type Hit, type Row, rowsOf } from "./rows";
import { dismiss, isReplacing, openHit, toggleGroup, useSearch } from "./store";

const activate = (checkout: Checkout, row: Row) => (row.hit ? openHit(checkout, row) : toggleGroup(checkout, row));
const oneLine = (text = "") => text.replaceAll("\n", "↵");

function edit(checkout: Checkout, row: Row) {
  activate(checkout, row);
  if (row.hit) focusOn("editor");
}

export function Results({ groups, scroller }: { groups: Group[]; scroller: RefObject<HTMLDivElement | null> }) {
  const checkout = useCheckout();
  const collapsed = useSearch((state) => state.collapsed);
  const rows = useMemo(() => rowsOf(groups, collapsed), [groups, collapsed]);
  const cursor = indexOfCursor(
    rows,
    useSearch((state) => state.cursor),
  );
  const setCursor = (index: number) => useSearch.set(checkout, { cursor: cursorOn(rows, index) });
  const replacing = useSearch(({ form, found }) => isReplacing(form) && !found?.form.byMeaning);
  const current = rows[cursor] as Row;
  const replaceCurrent = replacing ? () => replaceRow(checkout, current) : undefined;
  const keys = {
    Enter: () => edit(checkout, current),
    " ": () => activate(checkout, current),
    Delete: () => dismiss(checkout, current),
    "Mod+Backspace": () => dismiss(checkout, current),
    Escape: () => focusOn("search"),
    ArrowUp: cursor === 0 ? () => focusOn("search") : undefined,
    "Mod+Enter": replaceCurrent,
    "Mod+Shift+1": replaceCurrent,
    "Mod+Shift+!": replaceCurrent,
  };
  const only = (action: () => void) => (click: MouseEvent) => {
    click.stopPropagation();
    scroller.current?.focus();
    action();
  };
  return (
    <VirtualTree
      scroller={scroller}
      className="search-results"
      aria-label="Search results"
      rows={rows}
      cursor={cursor}
      keys={keys}
      onCursor={setCursor}
      onToggle={(it) => toggleGroup(checkout, it)}
    >
      {(row, props, index) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree holds the focus and takes the keys
        <div
          key={row.key}
          {...props}
          role="treeitem"
          title={row.hit ? `${row.group.path}:${row.hit.line}` : row.group.path}
          aria-selected={index === cursor && row.hit !== undefined}
          onClick={() => {
            setCursor(index);
            activate(checkout, row);
          }}
          onDoubleClick={({ target }) => row.hit && !(target as Element).closest("button") && edit(checkout, row)}
        >
          {row.hit ? <HitText hit={row.hit} replacing={replacing} /> : <FileTitle row={row} />}
          <span className="search-actions">
            {replacing && (
              <IconButton
                icon={Replace}
                label={row.hit ? "Replace this match" : "Replace in this file"}
                shortcut="Mod+Enter"
                tabIndex={-1}
                onClick={only(() => replaceRow(checkout, row))}
              />
            )}
            <IconButton
              icon={X}
              label="Dismiss"
              shortcut="Delete"
              tabIndex={-1}
              onClick={only(() => dismiss(checkout, row))}
            />
          </span>
        </div>
      )}
    </VirtualTree>
  );
}

function FileTitle({ row: { open, group } }: { row: Row }) {
  const [folder, name] = splitPath(group.path);
  return (
    <>
      {open ? <ChevronDown className="dim" /> : <ChevronRight className="dim" />}
      <span className="grow clip">
        {name} <small className="dim">{folder.slice(0, -1)}</small>
      </span>
      <small className="dim">{group.hits.length}</small>
    </>
  );
}

function HitText({ hit, replacing }: { hit: Hit; replacing: boolean }) {
  if (hit.endLine) {
    return (
      <>
        <small className="dim search-line">{hit.line}</small>
        <span className="grow clip">{hit.before}</span>
      </>
    );
  }
  return (
    <>
      <small className="dim search-line">{hit.line}</small>
      <span className="grow search-hit">
        <span className="search-before">
          <span>{hit.before}</span>
        </span>
        <span className="search-match">
          {replacing ? <del>{oneLine(hit.text)}</del> : <mark>{oneLine(hit.text)}</mark>}
          {replacing && hit.replacement && <ins>{oneLine(hit.replacement)}</ins>}
        </span>
        <span className="search-after">{hit.after}</span>
      </span>
    </>
  );
}
