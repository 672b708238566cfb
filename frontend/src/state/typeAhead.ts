// Keys typed while a terminal opens are meant for it, and must not change the file that still has the focus.

const patienceMs = 5000;
const controls: Record<string, string> = { Enter: "\r", Backspace: "\x7f", Tab: "\t" };

let held: { text: string; end: AbortController } | undefined;

/** Keeps what is typed until releaseKeys. A click, a shortcut, Escape or a long wait means that the user has moved on. */
export function holdKeys() {
  releaseKeys();
  const hold = { text: "", end: new AbortController() };
  held = hold;
  const options = { capture: true, signal: hold.end.signal };
  const keep = (press: KeyboardEvent) => {
    if (press.ctrlKey || press.metaKey || press.key === "Escape") return void releaseKeys();
    press.preventDefault();
    press.stopPropagation();
    hold.text += controls[press.key] ?? ([...press.key].length === 1 ? press.key : "");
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
