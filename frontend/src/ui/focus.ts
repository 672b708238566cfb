// Refs that take the focus when their element appears.

export const focusOnMount = (element: HTMLElement | null) => element?.focus();

export function focusAtEnd(area: HTMLTextAreaElement | null) {
  area?.focus();
  area?.setSelectionRange(area.value.length, area.value.length);
}

/** For elements that appear automatically. It never takes the focus from another element, not even an empty field. */
export function focusIfFree(element?: HTMLElement | null) {
  if (document.activeElement === document.body) element?.focus();
}
