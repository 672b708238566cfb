// What the settings forms share.
import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useState } from "react";
import { explain, type KeyPlace } from "../../api";
import { useCheckout } from "../../state/checkout";
import { coalesce } from "../../state/coalesce";
import { onSettingsFixed } from "../../state/settings";
import { Button } from "../../ui/Button";
import { useDropMenu } from "../../ui/Menu";
import { Notice, Spinner } from "../../ui/Status";

export const keyHints: Record<KeyPlace, string> = {
  none: "Leave empty if the server needs none",
  keychain: "Kept in your keychain",
  file: "Kept in a private file",
  environment: "Set by the environment",
};

/** A key's part of a draft. The stored key is never shown, so an empty field keeps it. */
export const noKeyChange = { key: "", removesKey: false };

/** Undefined keeps the stored key, and an empty one removes it. */
export const keyChange = ({ key, removesKey }: typeof noKeyChange) => key || (removesKey ? "" : undefined);

export function Field({ label, hint, children }: { label: string; hint?: string; children: ReactNode }) {
  return (
    <div className="field">
      <div className="row field-label">
        <span className="grow">{label}</span>
        <span className="dim clip">{hint}</span>
      </div>
      <div className="row">{children}</div>
    </div>
  );
}

interface InputProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  onChange: (value: string) => void;
}

export function Input({ label, onChange, ...rest }: InputProps) {
  return (
    <input
      className="input"
      aria-label={label}
      spellCheck={false}
      autoComplete="off"
      onChange={(change) => onChange(change.target.value)}
      {...rest}
    />
  );
}

interface LinesProps {
  label: string;
  value: string;
  placeholder: string;
  onChange: (value: string) => void;
}

/** Names with their values, as for headers and variables. */
export function Lines({ label, onChange, ...rest }: LinesProps) {
  return (
    <Field label={label} hint={`One per line; \${env:NAME} keeps a secret out of the settings`}>
      <textarea
        className="input field-lines"
        aria-label={label}
        spellCheck={false}
        onChange={(change) => onChange(change.target.value)}
        {...rest}
      />
    </Field>
  );
}

interface ChoiceProps<T> {
  label: string;
  /** What the button says, if not the chosen option. */
  caption?: string;
  value: T;
  options: [value: T, text: string][];
  disabled?: boolean;
  onChange: (value: T) => void;
}

export function Choice<T extends string>({ label, caption, value, options, disabled, onChange }: ChoiceProps<T>) {
  const shown = caption ?? options.find(([option]) => option === value)?.[1];
  const items = options.map(([option, text]) => ({
    label: text,
    checked: option === value,
    run: () => onChange(option),
  }));
  const [button, menu] = useDropMenu({ label, groups: [items], align: "end" });
  return (
    <>
      <Button
        className={caption ? "" : "choice"}
        title={label}
        aria-label={shown === label ? label : `${label}: ${shown}`}
        disabled={disabled}
        {...button}
      >
        <span className="clip">{shown}</span> <ChevronDown />
      </Button>
      {menu}
    </>
  );
}

interface Report {
  tone: "error" | "success";
  text: string;
}

/** Scrolls an error into view, or the user would see only an earlier success. */
const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

/** Runs a form's action, and shows whether it succeeded. */
export function useAttempt() {
  const [outcome, setOutcome] = useState<"busy" | Report>();
  const dismiss = () => setOutcome((last) => (last === "busy" ? last : undefined));
  useEffect(() => onSettingsFixed(dismiss), []);
  return {
    busy: outcome === "busy",
    notice: typeof outcome === "object" && (
      <div ref={outcome.tone === "error" ? reveal : undefined}>
        <Notice tone={outcome.tone}>{outcome.text}</Notice>
      </div>
    ),
    spinner: outcome === "busy" && <Spinner />,
    dismiss,
    async attempt(work: () => Promise<string>) {
      setOutcome("busy");
      try {
        setOutcome({ tone: "success", text: await work() });
      } catch (error) {
        setOutcome({ tone: "error", text: explain(error) });
      }
    },
  };
}

/** A part of the settings, read again whenever the file may have changed. */
export function useStored<T>(read: () => Promise<T>) {
  const checkout = useCheckout();
  const [state, setState] = useState<{ stored?: T; problem?: string }>({});
  const [reload] = useState(() =>
    coalesce(() =>
      read().then(
        (stored) => setState({ stored }),
        (error) => setState({ problem: explain(error) }),
      ),
    ),
  );
  useEffect(() => {
    reload();
    window.addEventListener("focus", reload);
    const stop = checkout.onEvent("settings_changed", reload);
    return () => {
      window.removeEventListener("focus", reload);
      stop();
    };
  }, []);
  return { ...state, reload };
}

interface FormProps {
  onSubmit: () => void;
  children: ReactNode;
}

export function Form({ onSubmit, children }: FormProps) {
  return (
    <form
      className="model-form"
      onSubmit={(submit) => {
        submit.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

/** The last row of a form. */
export function SaveRow({ busy, onCancel }: { busy: boolean; onCancel?: () => void }) {
  return (
    <div className="dialog-actions">
      {busy && <Spinner />}
      {onCancel && <Button onClick={onCancel}>Cancel</Button>}
      <Button type="submit" look="primary" disabled={busy}>
        Save
      </Button>
    </div>
  );
}

interface CheckboxProps {
  label: string;
  hint: string;
  checked: boolean;
  onChange: () => void;
}

export function Checkbox({ label, hint, ...input }: CheckboxProps) {
  return (
    <label className="checkbox-field">
      <input type="checkbox" aria-label={label} {...input} />
      <span>
        {label}
        <small className="dim">{hint}</small>
      </span>
    </label>
  );
}

/** Reads a field that may be left empty. */
export function amountIn(text: string, name: string): number | undefined {
  if (text.trim() === "") return undefined;
  const amount = Number(text.trim().replace(/^\$/, ""));
  if (!Number.isFinite(amount) || amount < 0)
    throw new Error(`${name} must be a number such as 2 or 0.5, not “${text}”`);
  return amount;
}
