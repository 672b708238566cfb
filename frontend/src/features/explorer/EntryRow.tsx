import { ChevronDown, ChevronRight, CircleAlert, File } from "lucide-react";
import { type ComponentProps, type KeyboardEvent, useEffect, useRef } from "react";
import { useCheckout } from "../../state/checkout";
import { useGitMark } from "../../state/git";
import { dismissToast, showError, useOverlays } from "../../state/overlays";
import { useTabs } from "../../state/tabs";
import { isWithin, root } from "../../state/tree";
import { applyName } from "./changes";
import type { Row } from "./rows";
import { type Naming, useExplorer } from "./store";

const gitMarks: Record<string, [meaning: string, tone: string]> = {
  M: ["Modified", "changed"],
  R: ["Renamed", "added"],
  A: ["Added", "added"],
  U: ["Untracked", "added"],
  D: ["Deleted", "removed"],
  "!": ["Has a conflict", "removed"],
  "•": ["Contains uncommitted changes", "dim"],
};

interface Props extends ComponentProps<"div"> {
  row: Row;
  isPending: boolean;
  onNamed: () => void;
}

export function EntryRow({ row, isPending, onNamed, className, ...rest }: Props) {
  const { entry, open, problem, naming } = row;
  const { path } = entry;
  const isActive = useTabs(({ active }) => active === path);
  const isSelected = useExplorer(({ picked }) => (picked.length > 0 ? picked.includes(path) : isActive));
  const isCut = useExplorer(({ clipboard }) => clipboard?.cut && clipboard.paths.includes(path));
  const isDropZone = useExplorer(({ dropOn = root }) => dropOn !== root && isWithin(dropOn, path));
  const mark = useGitMark(path);
  const [meaning, tone] = gitMarks[mark ?? ""] ?? [];
  const states = [problem, meaning, isPending && "Has changes to review", isCut && "Cut"].filter(Boolean).join(". ");
  const Icon = entry.is_dir ? (open ? ChevronDown : ChevronRight) : File;
  return (
    // biome-ignore lint/a11y/useFocusableInteractive: the tree holds the focus
    <div
      {...rest}
      role="treeitem"
      className={`${className} ${entry.ignored || isCut ? "dim" : ""} ${isDropZone ? "drop-on" : ""}`}
      data-path={path}
      title={states ? `${path}\n${states}` : path}
      aria-selected={isSelected}
    >
      <Icon className="dim" />
      {naming ? (
        <NameField
          naming={naming}
          name={entry.name}
          stem={entry.is_dir ? -1 : entry.name.lastIndexOf(".")}
          onDone={onNamed}
        />
      ) : (
        <>
          <span className="grow clip">{entry.name}</span>
          {problem && <CircleAlert className="removed" />}
          {isPending && <span className="pending-dot" />}
          {mark && (
            <span className={`entry-mark ${tone}`} role="img" aria-label={meaning}>
              {mark}
            </span>
          )}
        </>
      )}
    </div>
  );
}

interface FieldProps {
  naming: Naming;
  name: string;
  /** Where the extension begins, which is left out of the selection. */
  stem: number;
  onDone: () => void;
}

function NameField({ naming, name, stem, onDone }: FieldProps) {
  const checkout = useCheckout();
  const field = useRef<HTMLInputElement>(null);
  const busy = useRef(false);
  const refusal = useRef(0);
  useEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(0, stem > 0 ? stem : name.length);
  }, [name, stem]);

  /** After a refusal the field stays, unless the user has left it. */
  async function finish(typed: string, left: boolean) {
    if (busy.current) return;
    busy.current = true;
    dismissToast(refusal.current);
    try {
      if (typed !== "" && typed !== name) await applyName(checkout, naming, typed);
    } catch (error) {
      showError(error);
      refusal.current = useOverlays.getState().toasts.at(-1)?.id ?? 0;
      busy.current = left;
      if (!left) return;
    }
    if (!left && [field.current, document.body].includes(document.activeElement as HTMLElement)) onDone();
    useExplorer.set(checkout, (explorer) => (explorer.naming === naming ? { naming: undefined } : {}));
  }

  function onKey(press: KeyboardEvent<HTMLInputElement>) {
    if (press.key === "Enter") finish(press.currentTarget.value.trim(), false);
    if (press.key === "Escape") finish("", false);
  }

  return (
    <input
      ref={field}
      className="input entry-name"
      aria-label="Name"
      defaultValue={name}
      spellCheck={false}
      onKeyDown={onKey}
      onBlur={({ target }) => document.hasFocus() && finish(target.value.trim(), true)}
    />
  );
}
