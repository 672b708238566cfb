// Menus are described here as data. The code that draws one and handles its keys is loaded after the window's first frame.
import { type ComponentProps, type MouseEvent, type ReactNode, useState } from "react";
import { lazyPopup } from "./lazy";
import type { Menu, MenuItem, Opening } from "./OpenMenu";

export type { Menu, MenuItem, Opening };

export const OpenMenu = lazyPopup(() => import("./OpenMenu"));

function useOpening(menu: Menu): [ReactNode, (opening: Opening) => void] {
  const [opening, setOpening] = useState<Opening>();
  return [opening && <OpenMenu menu={menu} opening={opening} onClose={() => setOpening(undefined)} />, setOpening];
}

/** Returns the properties of a button that drops a menu, and the menu while it is open. */
export function useDropMenu(menu: Menu): [ComponentProps<"button">, ReactNode] {
  const [shown, open] = useOpening(menu);
  const below = (owner: HTMLElement, byKey: boolean) => open({ at: owner.getBoundingClientRect(), byKey, owner });
  const button: ComponentProps<"button"> = {
    "aria-haspopup": "menu",
    "aria-expanded": Boolean(shown),
    onClick: ({ currentTarget, detail }) => below(currentTarget, detail === 0),
    onKeyDown: (press) => {
      if (press.key !== "ArrowDown") return;
      press.preventDefault();
      below(press.currentTarget, true);
    },
  };
  return [button, shown];
}

type Click = Pick<MouseEvent, "clientX" | "clientY" | "button">;

/** Where a right click, or the menu key, opens a menu. */
export function openingAt(click: Click, owner: HTMLElement | null): Opening {
  return { at: new DOMRect(click.clientX, click.clientY), byKey: click.button !== 2, owner };
}

/** Returns the handler of a right click, and the menu while it is open. */
export function useContextMenu(menu: Menu, owner: () => HTMLElement | null): [(click: MouseEvent) => void, ReactNode] {
  const [shown, open] = useOpening({ side: "right", ...menu });
  const onContextMenu = (click: MouseEvent) => {
    click.preventDefault();
    open(openingAt(click, owner()));
  };
  return [onContextMenu, shown];
}
