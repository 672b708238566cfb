import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, useEffect, useMemo, useRef, useState } from "react";
import { explain, type GitStatus } from "../../api";
import { useCheckout } from "../../state/checkout";
import { isShortcut } from "../../ui/keys";
import { act } from "./actions";
import { actionsOf } from "./fileActions";
import { GitRow, openChange } from "./GitRow";
import { type History, type Item, isStop, itemsOf, stopAfter } from "./items";

const rowHeight = 28;
const page = 25;

function useHistory(head?: string): [History, showOlder: () => void] {
  const checkout = useCheckout();
  const [limit, setLimit] = useState(page);
  const [history, setHistory] = useState<History>({});
  useEffect(() => {
    if (!head) return setHistory({ commits: [] });
    let current = true;
    checkout.api.gitLog(limit + 1).then(
      (commits) => current && setHistory({ commits: commits.slice(0, limit), hasOlder: commits.length > limit }),
      (error) => current && setHistory({ error: explain(error) }),
    );
    return () => {
      current = false;
    };
  }, [head, limit]);
  return [history, () => setLimit(limit * 3)];
}

/** The changes and the history. Tab enters it once, and the arrows move within it. */
export function GitList({ status }: { status: GitStatus }) {
  const checkout = useCheckout();
  const [history, showOlder] = useHistory(status.head);
  const items = useMemo(() => itemsOf(status, history), [status, history]);
  const scroller = useRef<HTMLElement>(null);
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 10,
  });
  const visible = list.getVirtualItems();
  const [wanted, want] = useState({ among: [] as Item[], index: 0 });
  const setWanted = (index: number) => want({ among: items, index });
  const stop = useMemo(() => stopAfter(wanted.among, wanted.index, items), [wanted, items]);

  // The row with the focus goes when its file is staged, and the next may not be drawn yet.
  const keepsFocus = useRef(false);
  useEffect(() => {
    const active = document.activeElement;
    if (keepsFocus.current && (active === document.body || active?.matches("[data-stop=false]")))
      scroller.current?.querySelector<HTMLElement>("[data-stop=true]")?.focus({ preventScroll: true });
  });

  function onKeyDown(press: KeyboardEvent) {
    const moves: Record<string, () => number> = {
      ArrowDown: () => items.findIndex((item, index) => index > stop && isStop(item)),
      ArrowUp: () => items.findLastIndex((item, index) => index < stop && isStop(item)),
      Home: () => items.findIndex(isStop),
      End: () => items.findLastIndex(isStop),
    };
    const to = moves[press.key]?.();
    const item = items[stop];
    if (to !== undefined) {
      press.preventDefault();
      if (to < 0) return;
      setWanted(to);
      list.scrollToIndex(to);
    } else if (item?.kind === "file" && !press.repeat) {
      const action = actionsOf[item.area].find(({ key }) => isShortcut(press, key));
      if (action) act(checkout, action.verb, { path: item.change.path });
      if (!isShortcut(press, "O")) return;
      press.preventDefault();
      openChange(checkout, item.change);
    }
  }

  return (
    <section
      ref={scroller}
      className="git-list"
      aria-label="Changes and history"
      onKeyDown={onKeyDown}
      onFocus={({ target }) => {
        keepsFocus.current = true;
        setWanted(Number(target.closest<HTMLElement>("[data-index]")?.dataset.index ?? stop));
      }}
      onBlur={({ target }) => {
        // A row that is being removed is still connected when it loses the focus.
        queueMicrotask(() => {
          if (target.isConnected && !scroller.current?.contains(document.activeElement)) keepsFocus.current = false;
        });
      }}
    >
      <div style={{ height: list.getTotalSize(), paddingTop: visible[0]?.start }}>
        {visible.map(({ index }) => {
          const item = items[index] as Item;
          return (
            <div key={item.key} className={`git-row ${item.kind}`} data-index={index}>
              <GitRow item={item} isStop={index === stop} readOnly={status.no_git} onOlder={showOlder} />
            </div>
          );
        })}
      </div>
    </section>
  );
}
