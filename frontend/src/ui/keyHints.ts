// A button shows its key only while pressing that key would do what the button does.

/** Whether a button's key reaches it from the element that has the focus. */
export type ReceivesKey = (button: Element, focused: Element) => boolean;

/** The innermost of these around the focus gets the keys. */
const scopeOf = (element: Element) => element.closest("form, [role=tree], [data-takes-keys]");

/** A button in no scope has a key of the whole window. */
export const receivesInScope: ReceivesKey = (button, focused) =>
  !scopeOf(button) || scopeOf(button) === scopeOf(focused);

/** Enter on another button presses that one. */
export const receivesEnter: ReceivesKey = (button, focused) =>
  receivesInScope(button, focused) && (focused === button || !focused.matches("button"));

const hints = new Map<HTMLElement, ReceivesKey>();
let pointerIsDown = false;

export function refreshKeyHints() {
  // A hint changes its button's width, which must not move a neighbour between the press and the release of a click.
  if (pointerIsDown) return;
  const focused = document.activeElement ?? document.body;
  for (const [hint, receivesKey] of hints) hint.hidden = !receivesKey(hint.parentElement ?? hint, focused);
}

/** The ref of a button's hint. */
export const keyHint = (receivesKey: ReceivesKey) => (hint: HTMLElement) => {
  hints.set(hint, receivesKey);
  hint.hidden = !receivesKey(hint.parentElement ?? hint, document.activeElement ?? document.body);
  setTimeout(refreshKeyHints);
  return () => {
    hints.delete(hint);
    setTimeout(refreshKeyHints);
  };
};

export function followKeyHints() {
  for (const type of ["focusin", "focusout", "input", "keyup", "pointerdown", "pointerup", "pointercancel"]) {
    const follow = () => {
      if (type.startsWith("pointer") || type === "keyup") pointerIsDown = type === "pointerdown";
      setTimeout(refreshKeyHints);
    };
    window.addEventListener(type, follow, { capture: true });
  }
}
