const onMac = navigator.platform.startsWith("Mac");

type KeyPress = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

const codes: Record<string, string> = { "`": "Backquote", ",": "Comma", "0": "Digit0", Space: "Space" };

const modifiersOf = ({ code, ctrlKey, metaKey, altKey }: KeyPress) => ({ code, ctrlKey, metaKey, altKey });

/** Whether a press is a shortcut such as "Mod+Shift+P". Mod is Cmd on a Mac and Ctrl elsewhere. */
export function isShortcut(press: KeyPress, shortcut: string): boolean {
  const parts = shortcut.split("+");
  const key = parts.pop() ?? "";
  // The plus that zooms in is Shift and = on some layouts, and a key of its own on others.
  if (key === "=" && press.key === "+") return isShortcut({ ...modifiersOf(press), key, shiftKey: false }, shortcut);
  const has = (name: string) => parts.includes(name);
  // Modifiers and non-Latin layouts change the character, and then the key's place decides.
  const byPlace = !/^[a-z]$/i.test(press.key) && press.code === (codes[key] ?? `Key${key}`);
  return (
    (press.key.toLowerCase() === key.toLowerCase() || byPlace) &&
    press.ctrlKey === (has("Ctrl") || (has("Mod") && !onMac)) &&
    press.metaKey === (has("Mod") && onMac) &&
    press.altKey === has("Alt") &&
    press.shiftKey === has("Shift")
  );
}

const symbols: Record<string, string> = onMac
  ? { Mod: "⌘", Ctrl: "⌃", Alt: "⌥", Shift: "⇧", Enter: "↵", Backspace: "⌫" }
  : { Mod: "Ctrl", Enter: "↵", Backspace: "⌫" };

export function shortcutLabel(shortcut: string): string {
  return shortcut
    .split("+")
    .map((part) => symbols[part] ?? part)
    .join(onMac ? "" : " ");
}

/** The shortcut for something that plain Ctrl cannot do in a terminal, because shells use it. */
export function terminalShortcut(letter: string): string {
  return onMac ? `Mod+${letter}` : `Ctrl+Shift+${letter}`;
}

/** A shortcut as aria-keyshortcuts spells it. */
export function ariaShortcut(shortcut?: string): string | undefined {
  return shortcut
    ?.replace("Mod", onMac ? "Meta" : "Control")
    .replace("Ctrl", "Control")
    .replace(/Esc$/, "Escape");
}
