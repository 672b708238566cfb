// The middle pane as two sides. The tabs open on the side that has the focus, whose file is the active one.
import type { Checkout } from "./checkout";
import { focusOn } from "./layout";
import { type Split, useTabs } from "./tabs";

export type Side = Split["focused"];

const opposite = (side: Side) => (side === "left" ? "right" : "left");

/** Keeps what is on screen on the left, and shows a file on the right: that one again, or else the last tab. */
export function splitEditor(checkout: Checkout, path?: string) {
  const { active, files, split } = useTabs.get(checkout);
  const right = path ?? active ?? files.at(-1);
  if (!right) throw new Error("open a file first");
  const other = split?.focused === "right" ? split.other : active;
  useTabs.set(checkout, { active: right, split: { other, focused: "right" } });
  focusOn("editor");
}

export function focusSide(checkout: Checkout, side: Side) {
  const { active, split } = useTabs.get(checkout);
  if (split && split.focused !== side)
    useTabs.set(checkout, { active: split.other, reveal: undefined, split: { other: active, focused: side } });
}

/** The other side takes the whole pane. No tab closes. */
export function closeSide(checkout: Checkout, side: Side) {
  focusSide(checkout, opposite(side));
  useTabs.set(checkout, { split: undefined });
}

/** Opening what the other side shows focuses that side, and closing a tab closes its side. */
export function followSplit(checkout: Checkout) {
  useTabs.subscribe(checkout, ({ active, files, split }, before) => {
    if (!split) return;
    if (split.other !== null && !files.includes(split.other)) useTabs.set(checkout, { split: undefined });
    else if (split === before.split && active !== before.active && active === split.other)
      useTabs.set(checkout, { split: { other: before.active, focused: opposite(split.focused) } });
  });
}
