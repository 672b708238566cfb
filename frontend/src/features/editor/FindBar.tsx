import {
  closeSearchPanel,
  findNext,
  findPrevious,
  getSearchQuery,
  replaceAll,
  replaceNext,
  SearchQuery,
  selectMatches,
  setSearchQuery,
} from "@codemirror/search";
import type { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import {
  CaseSensitive,
  ChevronDown,
  ChevronRight,
  ChevronUp,
  Regex,
  Replace,
  ReplaceAll,
  WholeWord,
  X,
} from "lucide-react";
import { type KeyboardEvent, useEffect, useLayoutEffect, useRef, useState } from "react";
import { IconButton } from "../../ui/Button";
import { isShortcut } from "../../ui/keys";
import type { Buffer, Status } from "./buffer";
import { useEditorState } from "./useBuffer";

const maxCounted = 2000;
const maxCountedLength = 2_000_000;
const countDelayMs = 120;

const options = [
  { name: "caseSensitive", icon: CaseSensitive, label: "Match case", shortcut: "Alt+C" },
  { name: "wholeWord", icon: WholeWord, label: "Whole words", shortcut: "Alt+W" },
  { name: "regexp", icon: Regex, label: "Regular expression", shortcut: "Alt+R" },
] as const;

function describeMatches(state: EditorState): string {
  const query = getSearchQuery(state);
  if (!query.valid) return query.search && "Invalid pattern";
  if (state.doc.length > maxCountedLength) return "";
  const cursor = query.getCursor(state);
  let [total, current] = [0, 0];
  for (let match = cursor.next(); !match.done && total < maxCounted; match = cursor.next()) {
    total++;
    if (match.value.from === state.selection.main.from && match.value.to === state.selection.main.to) current = total;
  }
  const all = total < maxCounted ? total : `${total}+`;
  return total === 0 ? "No match" : current ? `${current} of ${all}` : `${all} found`;
}

function useMatches(buffer: Buffer): string {
  const state = useEditorState(buffer, (now) => now);
  const [text, setText] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setText(describeMatches(state)), countDelayMs);
    return () => clearTimeout(timer);
  }, [state]);
  return text;
}

/** Sets the query, and selects its first match from the cursor on. */
function search(view: EditorView, change: Partial<ConstructorParameters<typeof SearchQuery>[0]>) {
  const spec = { ...getSearchQuery(view.state), ...change };
  const query = new SearchQuery({ ...spec, literal: !spec.regexp });
  view.dispatch({ effects: setSearchQuery.of(query) });
  if (!query.valid || "replace" in change) return;
  const ahead = query.getCursor(view.state, view.state.selection.main.from).next();
  const match = ahead.done ? query.getCursor(view.state).next() : ahead;
  if (match.done) return;
  const { from, to } = match.value;
  view.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { yMargin: 100 }) });
}

/** The bar requests that have already moved the focus. A bar that reappears with its tab does not move it again. */
const answered = new WeakSet<object>();

export function FindBar({ buffer, bar }: { buffer: Buffer; bar: NonNullable<Status["bar"]> }) {
  const { view, status } = buffer;
  const query = useEditorState(buffer, getSearchQuery);
  const matches = useMatches(buffer);
  const field = useRef<HTMLInputElement>(null);
  const replacing = bar.kind === "replace" && !view.state.readOnly;
  useLayoutEffect(() => {
    if (answered.has(bar)) return;
    answered.add(bar);
    field.current?.focus();
    field.current?.select();
  }, [bar]);

  function close() {
    closeSearchPanel(view);
    view.focus();
  }

  const keys =
    (own: Record<string, () => unknown>) =>
    ({ nativeEvent: press }: KeyboardEvent) => {
      const run = Object.entries(own).find(([shortcut]) => isShortcut(press, shortcut))?.[1];
      if (!run) return;
      press.preventDefault();
      run();
    };
  const toggle = (name: (typeof options)[number]["name"]) => () => search(view, { [name]: !query[name] });

  return (
    <search
      className="over-text"
      aria-label="Find in this file"
      onKeyDown={keys({
        Escape: close,
        "Alt+Enter": () => selectMatches(view) && close(),
        ...Object.fromEntries(options.map(({ name, shortcut }) => [shortcut, toggle(name)])),
      })}
    >
      <div className="row">
        <IconButton
          icon={replacing ? ChevronDown : ChevronRight}
          label="Toggle replace"
          aria-expanded={replacing}
          disabled={view.state.readOnly}
          onClick={() => status.setState({ bar: { kind: replacing ? "find" : "replace" } })}
        />
        <div className="row input">
          <input
            ref={field}
            aria-label="Find"
            placeholder="Find"
            spellCheck={false}
            value={query.search}
            onChange={({ target }) => search(view, { search: target.value })}
            onKeyDown={keys({ Enter: () => findNext(view), "Shift+Enter": () => findPrevious(view) })}
          />
          {options.map(({ name, ...button }) => (
            <IconButton key={name} {...button} aria-pressed={query[name]} onClick={toggle(name)} />
          ))}
        </div>
        <span className={`match-count clip ${/^\d/.test(matches) ? "dim" : "removed"}`} role="status">
          {matches}
        </span>
        <IconButton
          icon={ChevronUp}
          label="Previous match"
          data-repeats
          shortcut="Shift+Enter"
          onClick={() => findPrevious(view)}
        />
        <IconButton
          icon={ChevronDown}
          label="Next match"
          data-repeats
          shortcut="Enter"
          onClick={() => findNext(view)}
        />
        <IconButton icon={X} label="Close find" onClick={close} />
      </div>
      {replacing && (
        <div className="row replace-row">
          <div className="row input">
            <input
              aria-label="Replace with"
              placeholder="Replace"
              spellCheck={false}
              value={query.replace}
              onChange={({ target }) => search(view, { replace: target.value })}
              onKeyDown={keys({ Enter: () => replaceNext(view), "Mod+Enter": () => replaceAll(view) })}
            />
          </div>
          <IconButton
            icon={Replace}
            label="Replace this match"
            data-repeats
            shortcut="Enter"
            onClick={() => replaceNext(view)}
          />
          <IconButton
            icon={ReplaceAll}
            label="Replace all matches"
            shortcut="Mod+Enter"
            onClick={() => replaceAll(view)}
          />
        </div>
      )}
    </search>
  );
}
