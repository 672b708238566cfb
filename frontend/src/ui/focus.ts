// Refs that take the focus when their element appears.

export const focusOnMount = (element: HTMLElement | null) => element?.focus();

export function focusAtEnd(area: HTMLTextAreaElement | null) {
  area?.focus();
  area?.setSelectionRange(area.value.length, area.value.length);
}

/** For what appears automatically: it takes the focus from nothing that has it, not even from an empty field. */
export function focusIfFree(element?: HTMLElement | null) {
  if (document.activeElement === document.body) element?.focus();
}
