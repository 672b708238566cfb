import { useEffect, useLayoutEffect, useState } from "react";
import { useCheckout } from "../state/checkout";
import { type Menu, type Opening, OpenMenu, openingAt } from "../ui/Menu";
import { contextItems } from "./contextItems";

/** Answers every right click that no view has a menu of its own for. WebKit's menu never shows. */
export function ContextMenu() {
  const checkout = useCheckout();
  const [shown, setShown] = useState<{ menu: Menu; opening: Opening }>();
  useEffect(() => {
    const open = (click: MouseEvent) => {
      const groups =
        !click.defaultPrevented && click.target instanceof Element ? contextItems(checkout, click.target) : [];
      click.preventDefault();
      if (groups.flat().length === 0) return;
      const owner = document.activeElement instanceof HTMLElement ? document.activeElement : null;
      setShown({ menu: { label: "Actions", groups, side: "right" }, opening: openingAt(click, owner) });
    };
    document.addEventListener("contextmenu", open);
    return () => document.removeEventListener("contextmenu", open);
  }, []);
  useLayoutEffect(() => {
    if (!shown) return;
    // Some fields close or apply their text when they lose the focus. Opening the menu must not trigger that.
    const borrow = (leaving: FocusEvent) => leaving.target === shown.opening.owner && leaving.stopPropagation();
    window.addEventListener("focusout", borrow, { capture: true });
    return () => window.removeEventListener("focusout", borrow, { capture: true });
  }, [shown]);
  return shown && <OpenMenu {...shown} onClose={() => setShown(undefined)} />;
}
