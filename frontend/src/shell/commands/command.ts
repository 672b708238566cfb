import type { Checkout } from "../../state/checkout";

export interface Command {
  id: string;
  title: string;
  shortcut?: string;
  run: (checkout: Checkout) => unknown;
  /** It works with no folder open. */
  anywhere?: boolean;
  /** A shell uses this key, so a terminal with the focus gets it. */
  yieldsToShell?: boolean;
  /** The shortcut applies only while this is true, so that another command or view can use it otherwise. */
  when?: (checkout: Checkout) => boolean;
}

/** The `when` of a command whose key a view handles itself, and that the palette only shows. */
export const viewTakesKeys = () => false;
