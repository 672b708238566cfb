// Draws a suggestion: as ghost text at the cursor, or else as a small diff with a hint of what Tab does.
import { type EditorState, type Range, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { splitPath } from "../../../ui/format";
import { element } from "../diffMarks";
import { cursorOf, isHere, type Offer, shownOffer } from "./field";

class Words extends WidgetType {
  constructor(
    readonly className: "cm-ghost" | "cm-suggested" | "cm-tab-hint",
    readonly text: string,
  ) {
    super();
  }

  override eq({ className, text }: Words) {
    return className === this.className && text === this.text;
  }

  override get lineBreaks() {
    return this.text.split("\n").length - 1;
  }

  override ignoreEvent() {
    return false;
  }

  toDOM() {
    const key = this.className === "cm-tab-hint" ? [element("kbd", "", "Tab")] : [];
    return element("span", this.className, ...key, this.text);
  }
}

const words = (className: Words["className"], text: string, at: number, side = 1) =>
  text ? [Decoration.widget({ widget: new Words(className, text), side }).range(at)] : [];

const struck = Decoration.mark({ class: "cm-superseded" });

export function hintOf(state: EditorState, offer: Offer): string {
  if (offer.elsewhere) return `to go to ${splitPath(offer.elsewhere.path)[1]}`;
  return isHere(state, offer) ? "to accept" : `to go to line ${state.doc.lineAt(offer.from).number}`;
}

function decorate(state: EditorState): DecorationSet {
  const offer = shownOffer(state);
  if (!offer) return Decoration.none;
  const { from, to, insert } = offer;
  const [cursor, old] = [cursorOf(state), state.sliceDoc(from, to)];
  const kept = /[\p{L}\p{N}]/u.test(old) ? -1 : insert.lastIndexOf(old);
  if (!offer.elsewhere && from === cursor && kept >= 0) {
    const split = old ? kept : insert.length;
    const ghosts = [
      words("cm-ghost", insert.slice(0, split), from),
      words("cm-ghost", insert.slice(split + old.length), to),
    ];
    return Decoration.set(ghosts.flat());
  }
  const ranges: Range<Decoration>[] = [
    ...(old ? [struck.range(from, to)] : []),
    ...words("cm-suggested", insert, to),
    ...words("cm-tab-hint", hintOf(state, offer), state.doc.lineAt(cursor).to, 2),
  ];
  return Decoration.set(ranges, true);
}

/** The completion list and snippets keep their fields to themselves, so this looks again after every transaction. */
export const offerMarks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (_, { state }) => decorate(state),
  provide: (field) => EditorView.decorations.from(field),
});
