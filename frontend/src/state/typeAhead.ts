// Keys typed while a terminal opens are meant for it, and must not change the file that still has the focus.

const patienceMs = 5000;
const controls: Record<string, string> = { Enter: "\r", Backspace: "\x7f", Tab: "\t" };

let held: { text: string; end: AbortController } | undefined;

export const holdsKeys = () => held !== undefined;

function textOf({ key, ctrlKey, altKey, shiftKey }: KeyboardEvent): string {
  // Windows reports AltGr as Ctrl and Alt.
  if (!ctrlKey || altKey) return controls[key] ?? ([...key].length === 1 ? key : "");
  return !shiftKey && /^[a-z]$/i.test(key) ? String.fromCharCode(key.charCodeAt(0) % 32) : "";
}

/** Keeps what is typed until releaseKeys. A click, a command's shortcut, Escape or a long wait means that the user has moved on. */
export function holdKeys() {
  const hold = { text: releaseKeys(), end: new AbortController() };
  held = hold;
  const options = { capture: true, signal: hold.end.signal };
  const keep = (press: KeyboardEvent) => {
    if (press.defaultPrevented || press.metaKey || press.key === "Escape") return void releaseKeys();
    press.preventDefault();
    press.stopPropagation();
    hold.text += textOf(press);
  };
  window.addEventListener("keydown", keep, options);
  window.addEventListener("pointerdown", releaseKeys, options);
  setTimeout(() => held === hold && releaseKeys(), patienceMs);
}

/** Gives what was typed, as a terminal would send it. */
export function releaseKeys(): string {
  const text = held?.text ?? "";
  held?.end.abort();
  held = undefined;
  return text;
}
