import { ChevronDown, ChevronUp, X } from "lucide-react";
import { useState } from "react";
import { useCheckout } from "../../state/checkout";
import { useTerminals } from "../../state/terminals";
import { IconButton } from "../../ui/Button";
import { focusOnMount } from "../../ui/focus";
import type { Screen } from "./screen";

export function FindBar({ screen: { search, xterm }, onClose }: { screen: Screen; onClose: () => void }) {
  const checkout = useCheckout();
  const [query, setQuery] = useState("");
  const [found, setFound] = useState(true);
  const older = () => setFound(search.findPrevious(query));
  const newer = () => setFound(search.findNext(query));
  const close = () => {
    onClose();
    xterm.focus();
  };
  return (
    <search
      className="over-terminal row find-bar"
      onFocus={() => useTerminals.set(checkout, { focused: true })}
      onBlur={() => useTerminals.set(checkout, { focused: false })}
    >
      <input
        ref={focusOnMount}
        aria-label="Find in the terminal"
        placeholder="Find"
        value={query}
        onChange={({ target: { value } }) => {
          setQuery(value);
          setFound(search.findPrevious(value, { incremental: true }));
        }}
        onKeyDown={(press) => {
          if (press.key === "Enter") (press.shiftKey ? newer : older)();
          if (press.key !== "Escape") return;
          // Or the key would follow the focus into the terminal.
          press.preventDefault();
          close();
        }}
      />
      {query && !found && <span className="removed">No match</span>}
      <IconButton icon={ChevronUp} label="Previous match" data-repeats shortcut="Enter" onClick={older} />
      <IconButton icon={ChevronDown} label="Next match" data-repeats shortcut="Shift+Enter" onClick={newer} />
      <IconButton icon={X} label="Close find" onClick={close} />
    </search>
  );
}
