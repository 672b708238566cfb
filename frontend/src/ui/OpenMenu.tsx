import { Check } from "lucide-react";
import { DropdownMenu, Portal } from "radix-ui";
import { Fragment, useRef } from "react";
import { shortcutLabel } from "./keys";
import type { Menu, MenuItem, Opening } from "./Menu";

interface Props {
  menu: Menu;
  opening: Opening;
  onClose: () => void;
}

const takeFocus = (item: HTMLElement | null) => item?.focus({ preventScroll: true });

export default function OpenMenu({ menu: { label, groups, side, align = "start" }, opening, onClose }: Props) {
  const { at, byKey, owner } = opening;
  const chosen = useRef<MenuItem>(undefined);
  function onClosed(event: Event) {
    event.preventDefault();
    owner?.focus({ preventScroll: true });
    chosen.current?.run();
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
          onCloseAutoFocus={onClosed}
        >
          {filled.map((group, n) => (
            <Fragment key={n}>
              {n > 0 && <DropdownMenu.Separator />}
              {group.map((item, place) => (
                <DropdownMenu.Item
                  key={place}
                  ref={byKey && n + place === 0 ? takeFocus : undefined}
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
