import { type ComponentProps, useImperativeHandle, useLayoutEffect, useRef } from "react";
import { refreshKeyHints } from "./keyHints";

interface Props extends ComponentProps<"textarea"> {
  value: string;
  onValue: (value: string) => void;
  onEnter: () => void;
  onEscape?: () => void;
}

/** Grows with its text. Enter submits, and Shift+Enter starts a new line. */
export function TextArea({ value, onValue, onEnter, onEscape, ref, ...rest }: Props) {
  const area = useRef<HTMLTextAreaElement>(null);
  useImperativeHandle(ref, () => area.current as HTMLTextAreaElement, []);
  useLayoutEffect(() => {
    if (!area.current) return;
    const { style } = area.current;
    // The margin reserves its space while it is measured. Otherwise a list would grow into it and lose its scroll position.
    style.marginBottom = style.height;
    style.height = "";
    if (value && area.current.scrollHeight) style.height = `${area.current.scrollHeight}px`;
    style.marginBottom = "";
    refreshKeyHints();
  }, [value]);
  return (
    <textarea
      ref={area}
      rows={1}
      value={value}
      spellCheck={false}
      onChange={(event) => onValue(event.target.value)}
      onKeyDown={(press) => {
        if (press.key === "Escape") onEscape?.();
        if (press.key !== "Enter" || press.shiftKey || press.ctrlKey || press.metaKey) return;
        press.preventDefault();
        onEnter();
      }}
      {...rest}
    />
  );
}
