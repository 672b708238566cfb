// Shows the signature of the call that is being typed.
import { StateEffect, StateField } from "@codemirror/state";
import { type EditorView, keymap, showTooltip, type Tooltip, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { Signature } from "../../../api";
import { coalesce } from "../../../state/coalesce";
import { checkoutOf } from "../owner";
import { drawDocs } from "./docs";
import { askAbout, canAsk } from "./mirror";
import { positionAt } from "./positions";

const show = StateEffect.define<Tooltip | null>();

const shown = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, { effects, changes, docChanged }) {
    for (const effect of effects) if (effect.is(show)) return effect.value;
    return tooltip && docChanged ? { ...tooltip, pos: changes.mapPos(tooltip.pos) } : tooltip;
  },
  provide: (field) => showTooltip.from(field),
});

function draw({ before, parameter, after, docs, number, count }: Signature) {
  const element = (tag: string, className: string, textContent = "") =>
    Object.assign(document.createElement(tag), { className, textContent });
  const [dom, label] = [element("div", "signature-help"), element("code", "")];
  label.append(
    count > 1 ? element("span", "dim", `${number}/${count} `) : "",
    before,
    element("b", "accent", parameter),
    after,
  );
  const described = docs ? drawDocs(docs) : undefined;
  dom.append(label, described?.dom ?? "");
  dom.role = "status";
  return { dom, destroy: described?.destroy };
}

class Asker {
  /** Set from the start of a call until the cursor leaves it or the user closes the help. */
  private wanted = false;
  private drawn = "";
  private readonly refresh = coalesce(() => this.ask());

  constructor(private readonly view: EditorView) {}

  update({ transactions, state, docChanged, selectionSet, focusChanged }: ViewUpdate) {
    const typed = transactions.some(
      (change) => change.isUserEvent("input.type") || change.isUserEvent("input.complete"),
    );
    const { from } = state.selection.main;
    if (typed && /[(,]/.test(state.sliceDoc(Math.max(0, from - 1), from)) && canAsk(this.view)) this.wanted = true;
    if (focusChanged && !this.view.hasFocus) queueMicrotask(() => this.close());
    else if (this.wanted && (docChanged || selectionSet)) this.refresh().catch(() => this.close());
  }

  /** Returns whether there is a signature to show. */
  async open(): Promise<boolean> {
    this.wanted = true;
    await this.refresh();
    return this.wanted;
  }

  close(): boolean {
    const wasShown = Boolean(this.view.state.field(shown, false));
    [this.wanted, this.drawn] = [false, ""];
    if (wasShown) this.view.dispatch({ effects: show.of(null) });
    return wasShown;
  }

  destroy() {
    this.wanted = false;
  }

  private async ask() {
    const { view } = this;
    if (!this.wanted) return;
    const { doc, selection } = view.state;
    const { from } = selection.main;
    const found = await askAbout(view, (path) => checkoutOf(view).api.languageSignature(path, positionAt(doc, from)));
    if (found === undefined || !this.wanted || !view.state.selection.eq(selection)) return; // another question follows
    if (!found) return void this.close();
    const drawn = JSON.stringify([found, doc.lineAt(from).number]);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    view.dispatch({ effects: show.of({ pos: from, above: true, create: () => draw(found) }) });
  }
}

const asker = ViewPlugin.fromClass(Asker);

export const showSignature = async (view: EditorView) => view.plugin(asker)?.open();

export const signatureHelp = [
  shown,
  asker,
  keymap.of([{ key: "Escape", run: (view) => view.plugin(asker)?.close() ?? false }]),
];
