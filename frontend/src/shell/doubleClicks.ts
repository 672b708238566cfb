// The first click of a double click may put another control under the pointer, or give the same one another meaning.

const controls =
  "button, a, label, summary, input[type=checkbox], input[type=radio], [role=option], [role^=menuitem], [role=treeitem], [role=tab], .scrim";

/** Buttons that are meant to be pressed again and again: those that toggle, and those marked as stepping. */
const repeating = "[aria-pressed], [aria-expanded], [data-repeats]";

const controlOf = ({ target }: MouseEvent) => (target instanceof Element ? target.closest(controls) : null);

/** Ignores the later clicks of a double click if they land on another control, or on a button that has already acted. */
export function guardDoubleClicks() {
  let first: Element | null = null;
  const guard = (click: MouseEvent) => {
    const control = controlOf(click);
    if (click.detail < 2) {
      if (click.type === "mousedown") first = control;
      return;
    }
    const hasActed = click.type !== "dblclick" && control?.matches(`button:not(${repeating})`);
    if (control === first && !hasActed) return;
    click.preventDefault();
    click.stopImmediatePropagation();
  };
  for (const type of ["mousedown", "click", "dblclick"] as const)
    window.addEventListener(type, guard, { capture: true });
}
