import { type MouseEvent, useMemo, useRef } from "react";
import { type Checkout, useCheckout } from "../../state/checkout";
import { useFocusRequest } from "../../state/layout";
import { showError } from "../../state/overlays";
import { useReview } from "../../state/review";
import { openFile } from "../../state/tabs";
import { root, setExpanded } from "../../state/tree";
import { VirtualTree } from "../../ui/VirtualTree";
import { type Action, actionGroups } from "./actions";
import { startDrag } from "./drag";
import { EntryMenu } from "./EntryMenu";
import { EntryRow } from "./EntryRow";
import { type Row, withParents } from "./rows";
import { moveCursor, useExplorer } from "./store";

function activate(checkout: Checkout, { entry, open }: Row) {
  if (entry.is_dir) setExpanded(checkout, entry.path, !open);
  else openFile(checkout, entry.path);
}

export function FileTree({ rows }: { rows: Row[] }) {
  const checkout = useCheckout();
  const scroller = useRef<HTMLDivElement>(null);
  const { cursor: cursorPath, picked, naming, dropOn } = useExplorer();
  const pendingFiles = useReview((review) => review.pending?.files);
  const pending = useMemo(() => withParents(pendingFiles?.map((file) => file.path) ?? []), [pendingFiles]);

  // When its row goes, the cursor stays at the same height.
  const lastCursor = useRef(0);
  const found = rows.findIndex((row) => (naming ? row.naming : row.key === cursorPath));
  const cursor = found < 0 ? Math.min(lastCursor.current, rows.length - 1) : found;
  lastCursor.current = cursor;
  const row = rows[cursor] as Row;

  const focus = () => scroller.current?.focus();
  useFocusRequest("files", () => naming || focus());

  const anchor = useRef(0);
  function place(index: number, extend: boolean) {
    if (picked.length === 0) anchor.current = cursor;
    const range = extend ? rows.slice(Math.min(anchor.current, index), Math.max(anchor.current, index) + 1) : [];
    useExplorer.set(checkout, { cursor: rows[index]?.key, picked: range.map(({ key }) => key) });
  }

  function onClick(click: MouseEvent, clicked: Row, index: number) {
    if (!click.ctrlKey && !click.metaKey) {
      place(index, click.shiftKey);
      if (!click.shiftKey) activate(checkout, clicked);
      return;
    }
    const all = new Set(picked.length > 0 || found < 0 ? picked : [row.key]);
    if (!all.delete(clicked.key)) all.add(clicked.key);
    anchor.current = index;
    // Keys act on the cursor's row, which must not be the one that was just left out.
    useExplorer.set(checkout, { cursor: [...all].at(-1) ?? clicked.key, picked: [...all] });
  }

  function openMenu() {
    const element = scroller.current?.querySelector(".at-cursor");
    const { left = 0, bottom = 0 } = element?.getBoundingClientRect() ?? {};
    element?.dispatchEvent(
      new window.MouseEvent("contextmenu", { bubbles: true, cancelable: true, clientX: left + 24, clientY: bottom }),
    );
  }

  const run = (action: Action, path: string) =>
    Promise.resolve(path)
      .then((path) => action.run(checkout, path))
      .catch(showError);
  const actionKeys = Object.fromEntries(
    actionGroups.flat().flatMap((action) => (action.shortcut ? [[action.shortcut, () => run(action, row.key)]] : [])),
  );
  const keys = {
    ...actionKeys,
    "Mod+Backspace": actionKeys.Delete,
    Enter: () => activate(checkout, row),
    " ": () => activate(checkout, row),
    "Mod+A": () => useExplorer.set(checkout, { picked: rows.map(({ key }) => key) }),
    Escape: () => useExplorer.set(checkout, { picked: [], clipboard: undefined }),
    "Shift+F10": openMenu,
    ContextMenu: openMenu,
  };

  function pathAt(target: EventTarget): string {
    const path = (target instanceof Element && target.closest<HTMLElement>("[data-path]")?.dataset.path) || root;
    if (path !== root && !picked.includes(path)) moveCursor(checkout, path);
    return path;
  }

  return (
    <EntryMenu disabled={naming !== undefined} pathAt={pathAt} tree={() => scroller.current} onChoose={run}>
      <VirtualTree
        scroller={scroller}
        className={dropOn === root ? "drop-on" : ""}
        aria-label="Files"
        aria-multiselectable
        rows={rows}
        cursor={cursor}
        keys={keys}
        onCursor={place}
        onToggle={(it) => activate(checkout, it)}
      >
        {(shown, props, index) => (
          <EntryRow
            key={shown.key}
            row={shown}
            isPending={pending.has(shown.key)}
            onNamed={focus}
            {...props}
            onClick={(click) => shown.naming || onClick(click, shown, index)}
            onPointerDown={(press) => shown.naming || startDrag(checkout, press, shown.key)}
          />
        )}
      </VirtualTree>
    </EntryMenu>
  );
}
