import { type KeyboardEvent, type MouseEvent, useLayoutEffect, useRef } from "react";
import { type FocusTarget, useFocusRequest } from "../../state/layout";
import { isShortcut } from "../../ui/keys";
import { narrowBelow } from "../../ui/narrow";

const markNarrow = narrowBelow(740);

export type KeyAction = [shortcuts: string[], run: () => void];

/** The props that give an element keyboard control of a list of diffs. Holding a key down only repeats navigation. */
export function useDiffKeys(target: FocusTarget, step: (by: 1 | -1) => void, actions: KeyAction[]) {
  const ref = useRef<HTMLElement>(null);
  useLayoutEffect(() => markNarrow(ref.current), []);
  useFocusRequest(target, () => ref.current?.focus());
  const moves: KeyAction[] = [
    [["J", "F7", "Alt+F5"], () => step(1)],
    [["K", "Shift+F7", "Shift+Alt+F5"], () => step(-1)],
  ];
  return {
    ref,
    "data-takes-keys": true,
    onKeyDown(press: KeyboardEvent) {
      const [, run] =
        (press.repeat ? moves : [...moves, ...actions]).find(([keys]) => keys.some((key) => isShortcut(press, key))) ??
        [];
      if (!run) return;
      press.preventDefault();
      // A focused button may be about to vanish with its hunk, and would take the focus with it.
      ref.current?.focus();
      run();
    },
    onClickCapture(click: MouseEvent) {
      if ((click.target as Element).closest("button:not([aria-pressed], [aria-expanded])")) ref.current?.focus();
    },
  };
}
