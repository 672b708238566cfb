// What the settings forms share.
import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { explain, type KeyPlace } from "../../api";
import { ask } from "../../state/overlays";
import { Button } from "../../ui/Button";
import { useDropMenu } from "../../ui/Menu";
import { Notice, Spinner } from "../../ui/Status";

export const keyHints: Record<KeyPlace, string> = {
  none: "Leave empty if the server needs none",
  keychain: "Kept in your keychain",
  file: "Kept in a private file",
  environment: "Set by the environment",
};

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

/** Runs a form's work, and tells how it went. */
export function useAttempt() {
  const [outcome, setOutcome] = useState<"busy" | Report>();
  return {
    busy: outcome === "busy",
    notice: typeof outcome === "object" && <Notice tone={outcome.tone}>{outcome.text}</Notice>,
    spinner: outcome === "busy" && <Spinner />,
    dismiss: () => setOutcome((last) => (last === "busy" ? last : undefined)),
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

interface FormProps {
  unsaved: boolean;
  onSubmit: () => void;
  children: ReactNode;
}

export function Form({ unsaved, onSubmit, children }: FormProps) {
  return (
    <form
      className="model-form"
      data-unsaved={unsaved || undefined}
      onSubmit={(submit) => {
        submit.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

/** Compares what a form holds with what it began with. Both must have their members in one order. */
export const differ = (a: object, b: object) => JSON.stringify(a) !== JSON.stringify(b);

/** Leaves the forms that are on screen, after asking if that would lose anything. */
export async function leaveForms(leave: () => unknown) {
  const question = { title: "Discard your changes?", text: "This page has not been saved.", confirm: "Discard" };
  if (!document.querySelector("form[data-unsaved]") || (await ask(question))) leave();
}

/** Reads a field that may be left empty. */
export function amountIn(text: string, name: string): number | undefined {
  if (text.trim() === "") return undefined;
  const amount = Number(text.trim().replace(/^\$/, ""));
  if (!Number.isFinite(amount) || amount < 0)
    throw new Error(`${name} must be a number such as 2 or 0.5, not “${text}”`);
  return amount;
}
