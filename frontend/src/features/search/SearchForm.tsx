import {
  CaseSensitive,
  ListFilter,
  type LucideIcon,
  Regex,
  Replace,
  ReplaceAll,
  Sparkles,
  WholeWord,
} from "lucide-react";
import { type KeyboardEvent, useRef } from "react";
import { useCheckout } from "../../state/checkout";
import { useFocusRequest } from "../../state/layout";
import { IconButton } from "../../ui/Button";
import { isShortcut } from "../../ui/keys";
import { replaceAll } from "./replace";
import { isReplacing, search, setForm, useSearch } from "./store";

type Choice = "match_case" | "whole_word" | "regex" | "byMeaning";

const choices: [Choice, LucideIcon, label: string, shortcut: string][] = [
  ["match_case", CaseSensitive, "Match case", "Alt+C"],
  ["whole_word", WholeWord, "Match whole words", "Alt+W"],
  ["regex", Regex, "Use a regular expression", "Alt+R"],
  ["byMeaning", Sparkles, "Search by meaning", "Alt+M"],
];

export function SearchForm({ onLeave }: { onLeave: () => void }) {
  const checkout = useCheckout();
  const form = useSearch((state) => state.form);
  const hasGlobs = form.include !== "" || form.exclude !== "";
  const showsGlobs = useSearch((state) => state.showsGlobs);
  const first = useRef<HTMLInputElement>(null);
  useFocusRequest("search", () => {
    first.current?.focus();
    first.current?.select();
  });
  const toggle = (choice: Choice) => setForm(checkout, { [choice]: !form[choice] });

  function onKey(press: KeyboardEvent) {
    const [choice] = choices.find(([, , , shortcut]) => isShortcut(press, shortcut)) ?? [];
    if (choice) toggle(choice);
    else if (isShortcut(press, "Enter")) search(checkout);
    else if (isShortcut(press, "ArrowDown") || isShortcut(press, "Mod+ArrowDown")) onLeave();
    else return;
    press.preventDefault();
  }

  const field = (name: "text" | "replacement" | "include" | "exclude", label: string, placeholder: string) => (
    <input
      ref={name === "text" ? first : undefined}
      className="input"
      aria-label={label}
      placeholder={placeholder}
      spellCheck={false}
      value={form[name]}
      onChange={({ target }) => setForm(checkout, { [name]: target.value })}
      onKeyDown={onKey}
    />
  );

  return (
    <search className="search-form">
      {field("text", "Search the workspace", form.byMeaning ? "Describe the code" : "Search")}
      {isReplacing(form) && (
        <div className="row">
          {field("replacement", "Replace with", form.regex ? "Replace; $1 is a group" : "Replace")}
          <IconButton
            icon={ReplaceAll}
            label="Replace all matches"
            shortcut="Mod+Alt+Enter"
            onClick={() => replaceAll(checkout)}
          />
        </div>
      )}
      <div className="search-choices">
        {choices.map(([choice, icon, label, shortcut]) => (
          <IconButton
            key={choice}
            icon={icon}
            label={label}
            shortcut={shortcut}
            aria-pressed={form[choice]}
            disabled={form.byMeaning && choice !== "byMeaning"}
            onClick={() => toggle(choice)}
          />
        ))}
        <span className="grow" />
        <IconButton
          icon={Replace}
          label="Toggle replace"
          aria-pressed={isReplacing(form)}
          disabled={form.byMeaning}
          onClick={() => setForm(checkout, { replacing: !form.replacing })}
        />
        <IconButton
          icon={ListFilter}
          label="Choose files"
          aria-expanded={showsGlobs}
          aria-pressed={hasGlobs}
          disabled={form.byMeaning}
          onClick={() => useSearch.set(checkout, { showsGlobs: !showsGlobs })}
        />
      </div>
      {showsGlobs && !form.byMeaning && (
        <>
          <small className="dim" aria-hidden>
            Files to include
          </small>
          {field("include", "Files to include", "*.ts, src")}
          <small className="dim" aria-hidden>
            Files to exclude
          </small>
          {field("exclude", "Files to exclude", "*.test.ts, vendor")}
        </>
      )}
    </search>
  );
}
