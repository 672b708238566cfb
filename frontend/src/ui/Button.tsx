import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useMemo } from "react";
import { keyHint, type ReceivesKey, receivesEnter, receivesInScope } from "./keyHints";
import { ariaShortcut, shortcutLabel } from "./keys";

interface ButtonProps extends ComponentProps<"button"> {
  look?: "primary" | "quiet";
  shortcut?: string;
  /** For a key that is not simply that of the form or view around the button. */
  receivesKey?: ReceivesKey;
}

export function Button({ look, shortcut, receivesKey, className = "", children, ...rest }: ButtonProps) {
  const hint = useMemo(
    () => keyHint(receivesKey ?? (shortcut === "Enter" ? receivesEnter : receivesInScope)),
    [receivesKey, shortcut],
  );
  return (
    <button
      type="button"
      className={`button ${look ?? ""} ${className}`}
      aria-keyshortcuts={ariaShortcut(shortcut)}
      {...rest}
    >
      {children}
      {shortcut && <kbd ref={hint} aria-hidden data-keys={shortcutLabel(shortcut)} />}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
}

export function IconButton({ icon: Icon, label, shortcut, className = "", ...rest }: IconButtonProps) {
  const title = shortcut ? `${label} (${shortcutLabel(shortcut)})` : label;
  return (
    <button
      type="button"
      className={`icon-button ${className}`}
      aria-label={label}
      title={title}
      aria-keyshortcuts={ariaShortcut(shortcut)}
      {...rest}
    >
      <Icon />
    </button>
  );
}

interface SegmentsProps<T> {
  value: T;
  options: [value: T, label: ReactNode][];
  onChange: (value: T) => void;
}

/** A row of buttons of which one is chosen. */
export function Segments<T extends string>({ value, options, onChange }: SegmentsProps<T>) {
  return (
    <div className="segments">
      {options.map(([option, label]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {label}
        </button>
      ))}
    </div>
  );
}
