// Keeps the stored copy of a buffer's unsaved text close behind it.
import type { Text } from "@codemirror/state";
import type { EditorView, ViewUpdate } from "@codemirror/view";
import { type Document, explain } from "../../api";
import type { Checkout } from "../../state/checkout";
import { showError } from "../../state/overlays";
import { type Holder, holders, withStored } from "../../state/unsaved";

const delayMs = 300;

interface Source {
  readonly checkout: Checkout;
  readonly path: string;
  readonly view: EditorView;
  readonly base: Text;
  readonly dirty: boolean;
  readonly status: { getState(): { document: Document } };
}

export class StoredCopy implements Holder {
  private readonly writer = crypto.getRandomValues(new Uint32Array(2)).join("-");
  /** The buffer as it was when it was last stored, or last clean. */
  private last?: { base: Text; length: number };
  /** How much at each end has not changed since. Only the rest is sent, which keeps long files quick. */
  private head = Infinity;
  private tail = Infinity;
  private timer?: number;
  private outcome = Promise.resolve(true);
  private failed = false;

  constructor(
    private readonly buffer: Source,
    private exists: boolean,
  ) {
    holders(buffer.checkout).add(this);
  }

  get path() {
    return this.buffer.path;
  }

  follow({ changes, state: { doc } }: ViewUpdate) {
    changes.iterChangedRanges((_from, _to, from, to) => {
      this.head = Math.min(this.head, from);
      this.tail = Math.min(this.tail, doc.length - to);
    });
  }

  storeSoon() {
    // A copy that has been saved must not come back, however soon the file is moved or the window ends.
    if (!this.buffer.dirty) this.store();
    else this.timer ??= window.setTimeout(() => this.store(), delayMs);
  }

  storeNow(): Promise<boolean> {
    if (this.timer !== undefined || this.failed) this.store();
    return this.outcome;
  }

  release() {
    this.storeNow();
    holders(this.buffer.checkout).delete(this);
  }

  private store() {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { path, dirty } = this.buffer;
    const write = dirty
      ? this.nextWrite()
      : (this.exists || this.failed) && (() => this.buffer.checkout.api.dropUnsaved(path));
    this.exists = dirty;
    this.last = { base: this.buffer.base, length: this.buffer.view.state.doc.length };
    [this.head, this.tail] = [Infinity, Infinity];
    if (!write) return;
    this.outcome = withStored(this.buffer.checkout, async () => {
      try {
        await write();
        this.failed = false;
      } catch (error) {
        this.failed = true;
        showError(`The unsaved edits to ${path} would not survive a crash, so save them soon. ${explain(error)}`);
      }
      return !this.failed;
    });
  }

  private nextWrite(): () => Promise<void> {
    const { path, base, view, status } = this.buffer;
    const { writer, head, tail, last } = this;
    const { doc } = view.state;
    const { version, encoding, ending } = status.getState().document;
    const whole = () =>
      this.buffer.checkout.api.keepUnsaved({
        path,
        writer,
        base: base.toString(),
        text: doc.toString(),
        encoding,
        ending,
      });
    // A legacy file may not read as the same text twice, so the engine cannot start from it.
    if (base !== last?.base || head === Infinity || !(this.exists || encoding?.startsWith("UTF"))) return whole;
    const text = doc.sliceString(head, doc.length - tail);
    const patch = { path, writer, head, tail, text, length: last.length, version: this.exists ? undefined : version };
    return async () => {
      if (this.failed || !(await this.buffer.checkout.api.patchUnsaved(patch))) await whole();
    };
  }
}
