import { ChevronDown, ChevronRight } from "lucide-react";
import { useEffect, useMemo, useRef, useState } from "react";
import { type CodeSymbol, explain } from "../../api";
import { useCheckout } from "../../state/checkout";
import { coalesce, soon } from "../../state/coalesce";
import { useProblems } from "../../state/problems";
import { cursorOn, indexOfCursor, type RowCursor } from "../../ui/rowCursor";
import { Loading } from "../../ui/Status";
import { VirtualTree } from "../../ui/VirtualTree";
import type { Buffer } from "../editor/buffer";
import { outlineOf } from "../editor/language/outline";
import { useBuffer, useEditorState } from "../editor/useBuffer";
import { type Row, toRows } from "./rows";
import { SymbolIcon } from "./SymbolIcon";
import { goToSymbol } from "./useSymbols";

const pauseMs = 600;

export default function Outline({ path }: { path: string }) {
  const buffer = useBuffer(path);
  if (buffer === undefined) return <Loading />;
  return typeof buffer === "string" ? <p className="dim">{buffer}</p> : <Symbols buffer={buffer} />;
}

/** The symbols, or why there are none. */
function useOutline(buffer: Buffer): CodeSymbol[] | string | undefined {
  const languages = useProblems((state) => state.languages);
  const [found, setFound] = useState<CodeSymbol[] | string>();
  const servers = JSON.stringify([languages?.trusted, languages?.servers?.map(({ state }) => state)]);
  useEffect(() => {
    let current = true;
    const load = coalesce(async () => {
      const answer = current && (await outlineOf(buffer.view).catch(explain));
      if (current && answer) setFound(answer);
    });
    const loadSoon = soon(load, () => pauseMs);
    const stop = buffer.subscribe(({ docChanged }) => docChanged && loadSoon());
    load();
    return () => {
      current = false;
      stop();
    };
  }, [buffer, servers]);
  return found;
}

function Symbols({ buffer }: { buffer: Buffer }) {
  const checkout = useCheckout();
  const found = useOutline(buffer);
  const scroller = useRef<HTMLDivElement>(null);
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => toRows(Array.isArray(found) ? found : [], folded), [found, folded]);
  const line = useEditorState(buffer, ({ doc, selection }) => doc.lineAt(selection.main.head).number);
  const around = rows.findLastIndex(({ symbol: { range } }) => range.start.line <= line && line <= range.end.line);
  const [chosen, setChosen] = useState<RowCursor>({ index: 0 });
  useEffect(() => {
    if (around >= 0) setChosen(cursorOn(rows, around));
  }, [around]);
  if (found === undefined) return <Loading />;
  if (rows.length === 0)
    return <p className="dim">{Array.isArray(found) ? "This file declares no symbols." : found}</p>;
  const cursor = indexOfCursor(rows, chosen);
  const current = rows[cursor];
  const toggle = ({ key }: Row) =>
    setFolded(new Set(folded.has(key) ? [...folded].filter((other) => other !== key) : [...folded, key]));
  return (
    <VirtualTree
      scroller={scroller}
      aria-label="Outline"
      rows={rows}
      cursor={cursor}
      onCursor={(index) => setChosen(cursorOn(rows, index))}
      onToggle={toggle}
      keys={{ Enter: current && (() => goToSymbol(checkout, current.symbol)) }}
    >
      {(row, props, index) => {
        const Chevron = row.open ? ChevronDown : ChevronRight;
        return (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree has the focus and the keys
          <div
            key={row.key}
            {...props}
            role="treeitem"
            aria-selected={index === around}
            onClick={({ target }) =>
              (target as Element).closest(".outline-fold") ? toggle(row) : goToSymbol(checkout, row.symbol)
            }
          >
            <Chevron
              className="dim outline-fold"
              style={{ visibility: row.open === undefined ? "hidden" : undefined }}
            />
            <SymbolIcon kind={row.symbol.kind} />
            <span className="clip">{row.symbol.name}</span>
          </div>
        );
      }}
    </VirtualTree>
  );
}
