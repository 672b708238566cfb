import { logUncaughtErrors } from "../state/errorLog";
import { openAgentLink } from "../state/links";
import { showError } from "../state/overlays";
import { useSession } from "../state/session";
import { followKeyHints } from "../ui/keyHints";
import { followTyping } from "../ui/typing";
import { guardDoubleClicks } from "./doubleClicks";

/** While an input method composes, Enter, Escape and the rest are its keys, and no field or dialog may receive them. */
function leaveToInputMethod(press: KeyboardEvent) {
  // WebKit reports the Enter that ends a composition only through keyCode.
  if (!press.isComposing && press.keyCode !== 229) return;
  const followsItself = press.target instanceof Element && press.target.matches(".cm-content, .xterm textarea");
  if (!followsItself) press.stopImmediatePropagation();
}

/** Prevents browser behaviour that an application must not have, above all leaving the page and failing silently. */
export function guardPage() {
  logUncaughtErrors();
  followKeyHints();
  followTyping();
  guardDoubleClicks();
  window.addEventListener("keydown", leaveToInputMethod, { capture: true });
  const openOutside = (click: MouseEvent) => {
    const link = click.target instanceof Element && click.target.closest("a");
    if (!link) return;
    click.preventDefault();
    if (click.button < 2) openAgentLink(useSession.getState().checkout, link.href).catch(showError);
  };
  document.addEventListener("click", openOutside);
  document.addEventListener("auxclick", openOutside);
  document.addEventListener("dragover", (drag) => drag.preventDefault());
  document.addEventListener("drop", (drop) => drop.preventDefault());
}
