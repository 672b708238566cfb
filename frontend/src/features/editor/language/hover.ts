import { hoverTooltip } from "@codemirror/view";
import { checkoutOf } from "../owner";
import { drawDocs } from "./docs";
import { askAbout, canAsk } from "./mirror";
import { positionAt } from "./positions";

export const hover = hoverTooltip(
  async (view, offset) => {
    const word = view.state.wordAt(offset);
    if (!word || !canAsk(view)) return null;
    const at = positionAt(view.state.doc, Math.min(offset, word.to - 1));
    // A failed hover does not show an error.
    const text = await askAbout(view, (path) => checkoutOf(view).api.languageHover(path, at)).catch(() => undefined);
    return text ? { pos: word.from, end: word.to, above: true, create: () => drawDocs(text) } : null;
  },
  { hideOnChange: true },
);
