import { closeSearchPanel } from "@codemirror/search";
import { useState } from "react";
import { focusOnMount } from "../../ui/focus";
import type { Buffer } from "./buffer";
import { reveal } from "./place";

export function LineBar({ buffer }: { buffer: Buffer }) {
  const { view, status } = buffer;
  const [text, setText] = useState("");
  const [, line, column = "1"] = /^\s*(\d+)(?:[:,]\s*(\d+)?)?\s*$/.exec(text) ?? [];
  const close = () => {
    if (status.getState().bar?.kind !== "line") return;
    status.setState({ bar: undefined });
    closeSearchPanel(view);
  };
  return (
    <div className="over-text line-bar">
      <input
        ref={focusOnMount}
        className="input"
        aria-label="Go to line"
        aria-invalid={text !== "" && !line}
        placeholder="Line, or line:column"
        value={text}
        onChange={({ target }) => setText(target.value)}
        onBlur={close}
        onKeyDown={({ nativeEvent: press }) => {
          const goes = press.key === "Enter" && line;
          if (!(goes || press.key === "Escape")) return;
          press.preventDefault();
          if (goes)
            reveal(buffer, { start: Number(line), end: Number(line), columns: [Number(column), Number(column)] });
          close();
          view.focus();
        }}
      />
      <span className={text && !line ? "removed" : "dim"}>Type a line from 1 to {view.state.doc.lines}.</span>
    </div>
  );
}
