// Keeps Go's copy of a buffer's text in sync. Go stores it, saves it, and passes it to language servers and inline edits.
import { ChangeSet, Facet, type Text } from "@codemirror/state";
import type { EditorView, ViewUpdate } from "@codemirror/view";
import type { Document, DocumentEdit } from "../../api";
import type { Checkout } from "../../state/checkout";
import { showError } from "../../state/overlays";
import { documentsOf, whileSending } from "../../state/unsaved";
import { fromChangeSet } from "./language/positions";

interface Source {
  readonly checkout: Checkout;
  readonly path: string;
  readonly view: Pick<EditorView, "state">;
  readonly base: Text;
  readonly dirty: boolean;
  readonly status: { getState(): { document: Document } };
}

export class OpenText {
  /** That of the latest edit that was sent. */
  revision = 0;
  /** The path under which Go has the text. It gets none until there is a use for it. */
  private openAt?: string;
  /** The buffer as it was last sent or skipped, and what has been typed since. */
  private last: { doc: Text; base: Text; since: ChangeSet };
  private sending: Promise<unknown> = Promise.resolve();
  private due = false;
  private served = false;
  private closed = false;

  constructor(
    private readonly buffer: Source,
    doc: Text,
    /** Whether the store may hold unsaved text for the file. */
    private readonly restored: boolean,
  ) {
    this.last = { doc, base: buffer.base, since: ChangeSet.empty(doc.length) };
  }

  follow({ changes, docChanged }: Pick<ViewUpdate, "changes" | "docChanged">) {
    if (docChanged) this.last.since = this.last.since.compose(changes);
    if (this.openAt && this.openAt !== this.buffer.path) this.sendSoon();
  }

  /** Has the language servers follow the text, or not. */
  serve(served: boolean) {
    if (served !== this.served) this.sendSoon();
    this.served = served;
  }

  /** Waits only for the end of the task, since one action may change both the text and its base. */
  sendSoon() {
    if (!this.due) queueMicrotask(() => this.flush());
    this.due = true;
  }

  /** Settles once Go has the text as it is now, if it has any use for it. */
  flush(): Promise<unknown> {
    if (this.due && !this.closed) this.send(!!this.openAt || this.buffer.dirty || this.served || this.restored);
    return this.sending;
  }

  /** Returns the revision, which a later call in the documents' queue will find. */
  send(wanted = true, whole = false): number {
    const { checkout, path, base, dirty, view, status } = this.buffer;
    const { doc } = view.state;
    const { last, served } = this;
    this.last = { doc, base, since: ChangeSet.empty(doc.length) };
    this.due = false;
    if (!wanted) return this.revision;
    if (this.openAt !== path) this.leave();
    const { version, encoding, ending } = status.getState().document;
    const revision = ++this.revision;
    const edit: DocumentEdit = { path, revision, clean: !dirty, served, encoding, ending };
    // A legacy file may not read as the same text twice, so Go cannot start from it.
    if (whole || !(this.openAt || (encoding?.startsWith("UTF") && last.doc.eq(base)))) edit.text = doc.toString();
    else Object.assign(edit, { changes: fromChangeSet(last.doc, last.since), version: this.openAt ? "" : version });
    if (dirty && (edit.text !== undefined || base !== last.base)) edit.base = base.toString();
    this.openAt = path;
    const sent = documentsOf(checkout).editDocument(edit);
    this.sending = sent.catch((error) => (edit.text === undefined ? this.resend(revision) : showError(error)));
    whileSending(checkout, this.sending);
    return revision;
  }

  close() {
    this.flush();
    this.closed = true;
    this.leave();
  }

  /** After Go rejects one edit it rejects all later ones, so only the last resends the whole text. */
  private resend(revision: number): Promise<unknown> {
    if (revision === this.revision) this.send(true, true);
    if (this.closed) this.leave();
    return this.sending;
  }

  private leave() {
    if (this.openAt) documentsOf(this.buffer.checkout).closeDocument(this.openAt).catch(showError);
    this.openAt = undefined;
  }
}

export const openText = Facet.define<OpenText, OpenText | undefined>({ combine: ([text]) => text });
