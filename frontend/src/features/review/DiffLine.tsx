import { useEffect, useState } from "react";
import { useCheckout } from "../../state/checkout";
import { isOpen } from "../../state/comments";
import { Button } from "../../ui/Button";
import { highlight, Spans } from "../../ui/Code";
import { count } from "../../ui/format";
import type { Span } from "../../ui/syntax";
import { isInPlace, startComment, useComments } from "./comments";
import { withMarks, wordMarks } from "./marks";
import type { LineRow, Texts } from "./rows";
import { useSource } from "./source";

type Side = "before" | "after";
type Colours = Record<Side, Span[][] | undefined>;

const maxShown = 2000;
const colouring = new WeakMap<Texts, { ready: Promise<Colours>; colours?: Colours }>();

function useColours(texts: Texts): Colours | undefined {
  const [, setLoaded] = useState<Colours>();
  useEffect(() => {
    let entry = colouring.get(texts);
    if (!entry) {
      const both = [texts.before, texts.after].map((lines) => highlight(lines.join("\n"), texts.hint));
      const ready = Promise.all(both).then(([before, after]) => {
        const colours = { before, after };
        colouring.set(texts, { ready, colours });
        return colours;
      });
      entry = { ready };
      colouring.set(texts, entry);
    }
    entry.ready.then(setLoaded);
  }, [texts]);
  return colouring.get(texts)?.colours;
}

export function DiffLine({ path, row }: { path: string; row: LineRow }) {
  const colours = useColours(row.texts);
  const half = (side: Side, numbers: (number | undefined)[]) => (
    <Half path={path} row={row} side={side} numbers={numbers} colours={colours} />
  );
  if (!row.sideBySide) return half(row.new === undefined ? "before" : "after", [row.old, row.new]);
  return (
    <div className="diff-pair">
      {half("before", [row.old])}
      {half("after", [row.new])}
    </div>
  );
}

interface HalfProps {
  path: string;
  row: LineRow;
  side: Side;
  numbers: (number | undefined)[];
  colours?: Colours;
}

function Half({ path, row, side, numbers, colours }: HalfProps) {
  const checkout = useCheckout();
  const { texts, change } = row;
  const { takesComments } = useSource();
  const removed = side === "before";
  const index = removed ? row.old : row.new;
  const line = (index ?? -1) + 1;
  const chosen = useComments((comments) => {
    const open = takesComments ? comments.find(isOpen) : undefined;
    const isHere = open?.path === path && !!open.removed === removed;
    return isHere && open.start_line <= line && line <= open.end_line && isInPlace(open, texts);
  });
  const [whole, setWhole] = useState(false);
  if (index === undefined) return <div className="diff-line absent" />;
  const text = texts[side][index] ?? "";
  const marks = change && wordMarks(texts, change)[side][index - (removed ? change.old_start : change.new_start)];
  const hidden = whole ? 0 : Math.max(0, text.length - maxShown);
  const plain = [{ text: text.slice(0, text.length - hidden), className: "" }];
  const spans = text.length > maxShown ? plain : (colours?.[side]?.[index] ?? plain);
  const shownNumbers = (
    <>
      <span>{numbers[0] !== undefined && numbers[0] + 1}</span>
      {numbers.length > 1 && <span>{numbers[1] !== undefined && numbers[1] + 1}</span>}
    </>
  );
  return (
    <div className={`diff-line mono ${change ? side : ""} ${chosen ? "chosen" : ""}`}>
      {takesComments ? (
        <button
          type="button"
          className="line-numbers"
          tabIndex={-1}
          title={`Comment on ${removed ? "old line" : "line"} ${line}\nShift+click to select more lines`}
          onClick={(click) => startComment(checkout, path, texts, removed, line, line, click.shiftKey)}
        >
          {shownNumbers}
        </button>
      ) : (
        <div className="line-numbers">{shownNumbers}</div>
      )}
      <span className="line-sign">{change && (removed ? "−" : "+")}</span>
      <span className="line-text selectable">
        <Spans spans={marks?.length ? withMarks(spans, marks) : spans} />
        {hidden > 0 && (
          <Button look="quiet" onClick={() => setWhole(true)}>
            Show {count(hidden, "more character")}
          </Button>
        )}
      </span>
    </div>
  );
}
