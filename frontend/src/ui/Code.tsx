import { Fragment, memo, useEffect, useRef, useState } from "react";
import type { Span } from "./syntax";

export async function highlight(text: string, hint: string): Promise<Span[][] | undefined> {
  // Colour is optional: text stays readable without it.
  return (await import("./syntax")).highlightLines(text, hint).catch(() => undefined);
}

export function Spans({ spans }: { spans: Span[] }) {
  let offset = 0;
  return spans.map(({ text, className }) => {
    offset += text.length;
    return className ? (
      <span key={offset} className={className}>
        {text}
      </span>
    ) : (
      text
    );
  });
}

/** Lines are laid out in groups, so that a word added to a long block costs no more than its group. */
const groupSize = 16;
/** Text that keeps growing is coloured for at most a fifth of the time. */
const restFactor = 4;

/** Code that is coloured once its language has loaded. Text that grows keeps the colours it has. */
export function Code({ text, hint }: { text: string; hint: string }) {
  const coloured = useColours(text, hint);
  const lines = text.split("\n");
  const groups = [];
  for (let start = 0; start < lines.length; start += groupSize) {
    const end = start + groupSize;
    const group = lines.slice(start, end).join("\n") + (end < lines.length ? "\n" : "");
    groups.push(<Group key={start} text={group} colours={coloured?.slice(start, end)} />);
  }
  return <code>{groups}</code>;
}

function useColours(text: string, hint: string): Span[][] | undefined {
  const [done, setDone] = useState<{ text: string; hint: string; lines?: Span[][] }>();
  const [busy, setBusy] = useState(false);
  const growing = useRef(false);
  const isCurrent = done?.text === text && done.hint === hint;
  useEffect(() => {
    if (busy || isCurrent) return;
    setBusy(true);
    const began = performance.now();
    highlight(text, hint).then((lines) => {
      setDone({ text, hint, lines });
      // The first time includes loading the language.
      const rest = growing.current ? restFactor * (performance.now() - began) : 0;
      growing.current = true;
      setTimeout(() => setBusy(false), rest);
    });
  }, [text, hint, busy, isCurrent]);
  return done && text.startsWith(done.text) ? done.lines : undefined;
}

const sameSpans = (a: Span[], b?: Span[]) =>
  a === b ||
  (a.length === b?.length && a.every((span, n) => span.text === b[n]?.text && span.className === b[n]?.className));

/** The colours may cover only the beginning of the text. */
const Group = memo(
  ({ text, colours = [] }: { text: string; colours?: Span[][] }) => {
    const covered = colours.map((spans) => spans.map((span) => span.text).join("")).join("\n").length;
    return (
      <span style={{ display: "block" }}>
        {colours.map((spans, n) => (
          <Fragment key={n}>
            {n > 0 && "\n"}
            <Spans spans={spans} />
          </Fragment>
        ))}
        {text.slice(covered)}
      </span>
    );
  },
  (before, { text, colours }) =>
    before.text === text &&
    before.colours?.length === colours?.length &&
    (before.colours ?? []).every((spans, n) => sameSpans(spans, colours?.[n])),
);
