// Moving the focus between the panes, and keeping it from getting lost.
import { dropFocusRequest, focusIsRequested, focusOn } from "../state/layout";
import { useSession } from "../state/session";
import { useTabs } from "../state/tabs";

/** By the data-pane attribute, where the focus goes in each. Without a match it goes to the first control. */
const focusTargets: Record<string, string[]> = {
  sidebar: [
    ".search-pane input",
    ".tree",
    ".commit-box textarea",
    ".change-list [aria-current=true]",
    ".agent-list [aria-current=true]",
    "[aria-pressed=true]",
  ],
  middle: [".preview-bar input", ".call-list", ".stage section[tabindex]", ".tab.selected button"],
  panel: [".xterm textarea", ".places", ".empty button", "input"],
  chat: [".composer textarea"],
};

const isShown = (element: Element) => element.getClientRects().length > 0;
const paneOf = (element: Element | null) => element?.closest<HTMLElement>("[data-pane]") ?? undefined;
const overlay = () => document.querySelector("[role=dialog], [role=menu]");
const shownPanes = () => [...document.querySelectorAll<HTMLElement>("[data-pane]:not(:empty)")].filter(isShown);

function enter(pane: HTMLElement | undefined) {
  const name = pane?.dataset.pane ?? "";
  // The file may still be loading.
  if (name === "middle" && useTabs.get(useSession.getState().checkout).active) return focusOn("editor");
  const targetsHere = [...(focusTargets[name] ?? []), "button:enabled"].map((selector) =>
    pane?.querySelector<HTMLElement>(selector),
  );
  targetsHere.find(Boolean)?.focus({ preventScroll: true });
}

export const enterPane = (name: string) => enter(shownPanes().find(({ dataset }) => dataset.pane === name));

export function stepPane(by: 1 | -1) {
  if (overlay()) return;
  dropFocusRequest();
  const panes = shownPanes();
  const from = panes.indexOf(paneOf(document.activeElement) as HTMLElement);
  enter(panes.at((from < 0 ? Math.min(0, by) : from + by) % panes.length));
}

/**
 * When the element with the focus vanishes, the focus goes back to where it last was in a pane, or else to that
 * pane, or else to the chat. WebKit sends no event then, but the element's size changes.
 */
export function keepFocus() {
  let focused: Element | undefined;
  let places: { element: HTMLElement; pane: HTMLElement }[] = [];
  const restoreFocus = () => {
    const active = document.activeElement ?? document.body;
    if (!focused || isShown(focused) || overlay() || (active !== document.body && isShown(active))) return;
    if (focusIsRequested()) return;
    const place = places.find(({ pane }) => shownPanes().includes(pane));
    if (place && isShown(place.element)) place.element.focus({ preventScroll: true });
    else enter(place?.pane ?? shownPanes().findLast(({ dataset }) => ["middle", "chat"].includes(dataset.pane ?? "")));
  };
  // The view that replaces the element gets the first chance to take the focus.
  const sizes = new ResizeObserver(() => setTimeout(restoreFocus));
  const note = ({ target }: FocusEvent) => {
    if (!(target instanceof HTMLElement)) return;
    focused = target;
    sizes.disconnect();
    sizes.observe(target, { box: "border-box" });
    const pane = paneOf(target);
    if (!pane || !focusTargets[pane.dataset.pane ?? ""]) return;
    places = [{ element: target, pane }, ...places.filter((other) => other.pane !== pane)].slice(0, 2);
  };
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  document.addEventListener("focusin", note, options);
  // A view that comes late must not take the focus from where the user has put it since.
  document.addEventListener("pointerdown", dropFocusRequest, options);
  // :focus-visible misses focus that a key has moved by script, if a click moved it before.
  const usesKeyboard = (now: boolean) => () => document.documentElement.toggleAttribute("data-keyboard", now);
  window.addEventListener("keydown", usesKeyboard(true), options);
  window.addEventListener("pointerdown", usesKeyboard(false), options);
  return () => {
    listening.abort();
    sizes.disconnect();
  };
}
