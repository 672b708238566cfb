// Has the language servers follow an editor's text, and draws the problems that they find in it.
import { type Diagnostic, diagnosticCount, setDiagnostics } from "@codemirror/lint";
import { Facet, type Text } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";
import type { Problem } from "../../../api";
import type { Checkout } from "../../../state/checkout";
import { coalesce } from "../../../state/coalesce";
import { fixInChat, isServed, useProblems } from "../../../state/problems";
import { openText } from "../openText";
import { checkoutOf } from "../owner";
import { spanOf } from "./positions";

export const filePath = Facet.define<string, string>({ combine: (paths) => paths[0] ?? "" });

class Mirror {
  private drawn = "";
  private destroyed = false;
  private readonly unsubscribe: (() => void)[];
  private readonly checkout: Checkout;
  private readonly text;

  constructor(private readonly view: EditorView) {
    this.checkout = checkoutOf(view);
    this.text = view.state.facet(openText);
    const draw = coalesce(() => this.draw());
    this.unsubscribe = [
      this.checkout.onEvent("problems_changed", () => draw().catch(() => undefined)), // the Problems pane reports the same error
      useProblems.subscribe(this.checkout, () => this.update()),
    ];
    this.update();
  }

  get path(): string {
    return this.view.state.facet(filePath);
  }

  get served(): boolean {
    return isServed(this.path, useProblems.get(this.checkout).languages);
  }

  update() {
    this.text?.serve(this.served);
  }

  destroy() {
    this.destroyed = true;
    this.text?.serve(false);
    for (const stop of this.unsubscribe) stop();
  }

  /** Settles once the language server has the text as it is now. */
  async flush() {
    await this.text?.flush();
  }

  private async draw() {
    if (!this.served) return;
    await this.flush();
    const { revision, list = [] } = await this.checkout.api.languageBufferProblems(this.path);
    const drawn = JSON.stringify([revision, list]);
    if (this.destroyed || revision !== this.text?.revision || drawn === this.drawn) return;
    this.drawn = drawn;
    const { state } = this.view;
    if (list.length === 0 && diagnosticCount(state) === 0) return;
    this.view.dispatch(
      setDiagnostics(
        state,
        list.map((problem) => toDiagnostic(this.checkout, problem, state.doc)),
      ),
    );
  }
}

function toDiagnostic(checkout: Checkout, problem: Problem, doc: Text): Diagnostic {
  const { from, to } = spanOf(doc, problem.range);
  const { severity, message, source } = problem;
  const actions = severity === "hint" ? [] : [{ name: "Fix in chat", apply: () => fixInChat(checkout, [problem]) }];
  return { from, to, severity, message, source, actions };
}

export const mirror = ViewPlugin.fromClass(Mirror);

/** Asks the engine about an editor's text as it is now. It returns nothing if that has changed by the time of the answer. */
export async function askAbout<T>(view: EditorView, ask: (path: string) => Promise<T>): Promise<T | undefined> {
  const own = view.plugin(mirror);
  if (!own?.served) throw new Error("no language server is set up for this file");
  const { doc } = view.state;
  await own.flush();
  const answer = await ask(own.path);
  return view.state.doc === doc ? answer : undefined;
}

/** Whether an automatic request is worthwhile, as the pointer moves or the user types. */
export function canAsk(view?: EditorView): view is EditorView {
  return view?.plugin(mirror)?.served === true && useProblems.get(checkoutOf(view)).languages?.trusted === true;
}
