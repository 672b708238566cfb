// Keeps the engine's copy of an editor's text in step, and draws the problems that are found in it.
import { type Diagnostic, diagnosticCount, setDiagnostics } from "@codemirror/lint";
import { ChangeSet, Facet, type Text } from "@codemirror/state";
import { type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { Problem } from "../../../api";
import type { Checkout } from "../../../state/checkout";
import { coalesce } from "../../../state/coalesce";
import { fixInChat, isServed, useProblems } from "../../../state/problems";
import { checkoutOf } from "../owner";
import { fromChangeSet, spanOf } from "./positions";

const pauseMs = 200;

export const filePath = Facet.define<string, string>({ combine: (paths) => paths[0] ?? "" });

/** Calls can overtake each other, so those that change the engine's copies go one at a time. */
const inTurn = (checkout: Checkout, call?: () => Promise<void>) => checkout.inOrder("language text", call);

class Mirror {
  path = "";
  /** The text that the engine has or is being sent, as `revision`, and what has been typed since. */
  private sent?: { doc: Text; since: ChangeSet };
  private revision = 0;
  private drawn = "";
  private timer?: number;
  private readonly unsubscribe: (() => void)[];
  private readonly view: EditorView;
  private readonly checkout: Checkout;

  constructor(view: EditorView) {
    this.view = view;
    this.checkout = checkoutOf(view);
    const draw = coalesce(() => this.draw());
    this.unsubscribe = [
      this.checkout.onEvent("problems_changed", () => draw().catch(() => undefined)), // the Problems pane reports the same fault
      useProblems.subscribe(this.checkout, () => this.sent || this.sendSoon(0)),
    ];
    this.open();
  }

  get served(): boolean {
    return isServed(this.path, useProblems.get(this.checkout).languages);
  }

  update({ changes, docChanged, state }: ViewUpdate) {
    if (state.facet(filePath) !== this.path) {
      this.close();
      this.open();
    } else if (docChanged && this.sent) {
      this.sent.since = this.sent.since.compose(changes);
      this.sendSoon(pauseMs);
    }
  }

  destroy() {
    this.close();
    for (const stop of this.unsubscribe) stop();
  }

  /** Settles once the engine has the text as it is now. */
  flush(): Promise<void> {
    clearTimeout(this.timer);
    const { path, sent } = this;
    const { doc } = this.view.state;
    if (sent?.since.empty) return inTurn(this.checkout);
    const revision = ++this.revision;
    this.sent = { doc, since: ChangeSet.empty(doc.length) };
    const whole = () => this.checkout.api.languageSetBuffer(path, revision, doc.toString());
    return inTurn(this.checkout, () =>
      sent
        ? this.checkout.api.languageChangeBuffer(path, revision, fromChangeSet(sent.doc, sent.since)).catch(whole)
        : whole(),
    );
  }

  private open() {
    this.path = this.view.state.facet(filePath);
    this.sendSoon(0);
  }

  private close() {
    clearTimeout(this.timer);
    const { path, sent } = this;
    this.sent = undefined;
    if (sent) inTurn(this.checkout, () => this.checkout.api.languageCloseBuffer(path)).catch(() => undefined); // it fails only when the folder has closed
  }

  private sendSoon(delay: number) {
    clearTimeout(this.timer);
    // After a failure the engine refuses the next change, and so is sent the whole text.
    if (this.served) this.timer = window.setTimeout(() => this.flush().catch(() => undefined), delay);
  }

  private async draw() {
    if (!this.sent) return;
    await inTurn(this.checkout);
    const { revision, list = [] } = await this.checkout.api.languageBufferProblems(this.path);
    const drawn = JSON.stringify([revision, list]);
    if (!this.sent || revision !== this.revision || drawn === this.drawn) return;
    this.drawn = drawn;
    const { doc, since } = this.sent;
    const { state } = this.view;
    if (list.length === 0 && diagnosticCount(state) === 0) return;
    this.view.dispatch(
      setDiagnostics(
        state,
        list.map((problem) => toDiagnostic(this.checkout, problem, doc, since)),
      ),
    );
  }
}

function toDiagnostic(checkout: Checkout, problem: Problem, doc: Text, since: ChangeSet): Diagnostic {
  const { from, to } = spanOf(doc, problem.range);
  const { severity, message, source } = problem;
  const actions = severity === "hint" ? [] : [{ name: "Fix in chat", apply: () => fixInChat(checkout, [problem]) }];
  return { from: since.mapPos(from), to: since.mapPos(to), severity, message, source, actions };
}

export const mirror = ViewPlugin.fromClass(Mirror);

/** Asks the engine about an editor's text as it is now. It gives nothing if that has changed by the time of the answer. */
export async function askAbout<T>(view: EditorView, ask: (path: string) => Promise<T>): Promise<T | undefined> {
  const own = view.plugin(mirror);
  if (!own?.served) throw new Error("no language server is set up for this file");
  const { doc } = view.state;
  await own.flush();
  const answer = await ask(own.path);
  return view.state.doc === doc ? answer : undefined;
}

/** Whether it is worth asking unbidden, as the pointer moves or the user types. */
export function canAsk(view?: EditorView): view is EditorView {
  return view?.plugin(mirror)?.served === true && useProblems.get(checkoutOf(view)).languages?.trusted === true;
}
