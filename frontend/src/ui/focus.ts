// Refs that take the focus when their element appears.

export const focusOnMount = (element: HTMLElement | null) => element?.focus();

export function focusAtEnd(area: HTMLTextAreaElement | null) {
  area?.focus();
  area?.setSelectionRange(area.value.length, area.value.length);
}
