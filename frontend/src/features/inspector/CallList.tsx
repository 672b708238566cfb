import { useVirtualizer } from "@tanstack/react-virtual";
import { CircleAlert } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import type { ModelCall } from "../../api";
import { dollars, tokens } from "../../ui/amounts";
import { duration } from "../../ui/format";

const rowHeight = 48;

interface Props {
  /** calls[n] has the id n + 1. */
  calls: ModelCall[];
  shown: number;
  onChoose: (id: number) => void;
}

export function CallList({ calls, shown, onChoose }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: calls.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  useEffect(() => rows.scrollToIndex(shown - 1), [rows, shown]);

  function move(press: KeyboardEvent) {
    const next = { ArrowUp: shown - 1, ArrowDown: shown + 1, Home: 1, End: calls.length }[press.key];
    if (next === undefined) return;
    press.preventDefault();
    if (calls[next - 1]) onChoose(next);
  }

  return (
    <div
      ref={scroller}
      className="call-list"
      role="listbox"
      aria-label="Calls"
      aria-activedescendant={`call-${shown}`}
      tabIndex={0}
      onKeyDown={move}
    >
      <div style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const call = calls[index];
          return (
            call && <CallRow key={call.id} call={call} top={start} shown={call.id === shown} onChoose={onChoose} />
          );
        })}
      </div>
    </div>
  );
}

function CallRow({
  call,
  top,
  shown,
  onChoose,
}: { call: ModelCall; top: number; shown: boolean } & Pick<Props, "onChoose">) {
  const tag = call.attempt ?? (call.purpose !== "agent" && call.purpose);
  const figures = [
    call.turn ? `Turn ${call.turn}` : !["inline", "commit", "pull request"].includes(call.purpose) && "Replaced",
    call.error ? duration(call.duration_ms) : `${tokens(call.usage.input_tokens)} in`,
    call.cost !== undefined && dollars(call.cost),
  ];
  return (
    <div
      id={`call-${call.id}`}
      className="list-row"
      role="option"
      title={`Call ${call.id}`}
      aria-selected={shown}
      tabIndex={-1}
      style={{ top, height: rowHeight }}
      onMouseDown={(press) => {
        press.preventDefault();
        press.currentTarget.closest<HTMLElement>(".call-list")?.focus();
        onChoose(call.id);
      }}
    >
      <span className="dim call-number">{call.id}</span>
      <div className="grow">
        <div className="row">
          <span className="clip">{call.model}</span>
          {call.error && <CircleAlert className="removed" aria-label="Failed" />}
          {tag && <span className="pill">{tag}</span>}
        </div>
        <small className="dim clip">{figures.filter(Boolean).join(" · ")}</small>
      </div>
    </div>
  );
}
