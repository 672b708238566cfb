import { Check } from "lucide-react";
import { DropdownMenu, Portal } from "radix-ui";
import { type FocusEvent, Fragment, useRef } from "react";
import { shortcutLabel } from "./keys";

export interface MenuItem {
  label: string;
  /** A second line. */
  meaning?: string;
  tooltip?: string;
  shortcut?: string;
  /** Present in a menu of choices. */
  checked?: boolean;
  /** Runs once the menu has given the focus back, so that it may move the focus on. */
  run: () => void;
}

export interface Menu {
  label: string;
  /** A line is drawn between two groups. */
  groups: MenuItem[][];
  side?: "top" | "right";
  align?: "start" | "end";
}

export interface Opening {
  at: DOMRect;
  /** With keys, the checked item, or else the first, is ready for Enter. */
  byKey: boolean;
  /** Gets the focus afterwards. */
  owner: HTMLElement | null;
}

interface Props {
  menu: Menu;
  opening: Opening;
  onClose: () => void;
}

export default function OpenMenu({ menu: { label, groups, side, align = "start" }, opening, onClose }: Props) {
  const { at, byKey, owner } = opening;
  const chosen = useRef<MenuItem>(undefined);
  const entered = useRef(false);
  function onClosed(event: Event) {
    event.preventDefault();
    owner?.focus({ preventScroll: true });
    chosen.current?.run();
  }
  // Wait until the menu has the focus. Before that, a dialog around its button would grab the focus again.
  function onFocus({ target, currentTarget: menu }: FocusEvent) {
    if (!byKey || target !== menu || entered.current) return;
    entered.current = true;
    const item = menu.querySelector("[aria-checked=true]") ?? menu.querySelector(".menu-item");
    if (item instanceof HTMLElement) queueMicrotask(() => item.focus());
  }
  const filled = groups.filter((group) => group.length > 0);
  return (
    <DropdownMenu.Root open onOpenChange={onClose}>
      {/* Radix puts a menu beside its trigger, for which this stands in. */}
      <Portal.Root asChild>
        <DropdownMenu.Trigger asChild>
          <span
            aria-hidden
            className="menu-anchor"
            style={{ left: at.x, top: at.y, width: at.width, height: at.height }}
          />
        </DropdownMenu.Trigger>
      </Portal.Root>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          aria-label={label}
          aria-labelledby={undefined}
          side={side}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onFocus={onFocus}
          onCloseAutoFocus={onClosed}
        >
          {filled.map((group, n) => (
            <Fragment key={n}>
              {n > 0 && <DropdownMenu.Separator />}
              {group.map((item, place) => (
                <DropdownMenu.Item
                  key={place}
                  className="menu-item"
                  role={item.checked === undefined ? "menuitem" : "menuitemradio"}
                  aria-checked={item.checked}
                  title={item.tooltip}
                  onSelect={() => {
                    chosen.current = item;
                  }}
                >
                  <ItemLabel {...item} />
                </DropdownMenu.Item>
              ))}
            </Fragment>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

function ItemLabel({ label, meaning, shortcut, checked }: MenuItem) {
  return (
    <>
      {checked !== undefined && <Check style={{ visibility: checked ? "visible" : "hidden" }} />}
      <span className="grow">
        {label}
        {meaning && <small>{meaning}</small>}
      </span>
      {shortcut && <kbd>{shortcutLabel(shortcut)}</kbd>}
    </>
  );
}
