import "./tabs.css";
import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { IconButton } from "./Button";

interface Props {
  selected: boolean;
  title?: string;
  /** The file that it shows, for its context menu. */
  file?: string;
  onSelect: () => void;
  close?: { label: string; run: () => void };
  children: ReactNode;
}

/** One of a row of tabs, inside an element of class "tabs". */
export function Tab({ selected, title, file, onSelect, close, children }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const row = frame.current?.parentElement;
    if (!selected || !row) return;
    // Badges and buttons that come later take room too.
    const sizes = new ResizeObserver(() => frame.current?.scrollIntoView({ block: "nearest", inline: "nearest" }));
    for (const element of [row, ...row.children]) sizes.observe(element);
    return () => sizes.disconnect();
  }, [selected]);
  return (
    <div ref={frame} data-tab-file={file} className={`tab ${selected ? "selected" : ""}`}>
      <button
        type="button"
        title={title}
        aria-current={selected}
        onClick={onSelect}
        onMouseUp={(click) => click.button === 1 && close?.run()}
      >
        {children}
      </button>
      {close && <IconButton icon={X} label={close.label} onClick={close.run} />}
    </div>
  );
}
