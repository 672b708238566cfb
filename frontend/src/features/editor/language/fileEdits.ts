// Carries out a rename or a code action. Open files change in their editors, and the others on disk.
import { isolateHistory } from "@codemirror/commands";
import { ChangeSet, Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { FileEdit, Rewrite } from "../../../api";
import type { Checkout } from "../../../state/checkout";
import { showError, toast } from "../../../state/overlays";
import { dropTab, useTabs } from "../../../state/tabs";
import { count } from "../../../ui/format";
import type { Buffer } from "../buffer";
import { loadedBuffer, openBuffer } from "../buffers";
import { edits, mergeLines } from "../changes";
import { saveAsItIs } from "../disk";
import { checkoutOf } from "../owner";
import { filePath } from "./mirror";
import { toSpecs } from "./positions";
import { crossInHistory, dispatchPart, type Step } from "./sharedUndo";

/** One file's part in an edit. It has no text before if the edit creates it. */
interface Part {
  path: string;
  before?: string;
  after: string;
  changes: ChangeSet;
  wasUnsaved?: boolean;
}

function toPart({ path, before, changes, create }: FileEdit): Part {
  const doc = Text.of(before.split("\n"));
  const set = ChangeSet.of(toSpecs(doc, changes ?? []), doc.length);
  return { path, before: create ? undefined : before, after: set.apply(doc).toString(), changes: set };
}

/** Gives the servers all unsaved text, also that of a restored tab which has not been shown yet. */
export async function shareUnsaved(checkout: Checkout) {
  for (const path of useTabs.get(checkout).unsaved) await (await openBuffer(checkout, path))?.shared.flush();
}

/** Applies the change between two texts to a third, unless the third has changed the same lines. */
function carried(now: string, from: string, to: string): string | undefined {
  if (now === from || now === to) return to;
  return mergeLines(from.split("\n"), now.split("\n"), to.split("\n"))?.join("\n");
}

const textOf = ({ view }: Buffer) => view.state.doc.toString();

class SpanningEdit implements Step {
  private undone = false;
  private queue: Promise<unknown> = Promise.resolve();
  /** The editors that are being changed here, whose changes are therefore ignored. */
  private readonly moving = new Set<EditorView>();

  constructor(
    private readonly checkout: Checkout,
    private readonly title: string,
    private readonly parts: Part[],
  ) {}

  async apply() {
    const closed = this.parts.filter((part) => !this.bufferOf(part));
    const open = this.parts.filter((part) => this.bufferOf(part));
    const rewrites = closed.map(({ path, before, after }) => ({ path, from: before, to: after }));
    if (rewrites.length > 0) await this.checkout.api.rewriteFiles(rewrites);
    for (const part of open) part.wasUnsaved = this.bufferOf(part)?.dirty;
    this.queue = this.moveOpen(open, false)
      .then((left) => this.report(left))
      .catch(showError);
    await this.queue;
  }

  crossed(undone: boolean, view?: EditorView, before?: Text) {
    if (undone === this.undone || (view && this.moving.has(view))) return;
    this.undone = undone;
    const origin = view && before && { view, before };
    this.queue = this.queue.then(() => this.move(undone, origin)).catch(showError);
  }

  private bufferOf({ path, before }: Part): Buffer | undefined {
    return before === undefined ? undefined : loadedBuffer(this.checkout, path);
  }

  private async move(undone: boolean, origin?: { view: EditorView; before: Text }) {
    await shareUnsaved(this.checkout);
    const closed = this.parts.filter((part) => !this.bufferOf(part));
    const open = this.parts.filter((part) => this.bufferOf(part));
    const left = await Promise.all([this.moveOpen(open, undone, origin), this.moveClosed(closed, undone)]);
    this.report(left.flat(), undone);
  }

  /** Returns the files that it had to skip. A file with no unsaved text is saved, so that the disk stays consistent. */
  private async moveOpen(parts: Part[], undone: boolean, origin?: { view: EditorView; before: Text }) {
    const left: string[] = [];
    const saves: Promise<void>[] = [];
    for (const part of parts) {
      const buffer = this.bufferOf(part);
      if (!buffer) {
        left.push(part.path);
        continue;
      }
      const hasMoved = buffer.view === origin?.view;
      const doc = hasMoved ? origin.before : buffer.view.state.doc;
      const wasSaved = doc.eq(buffer.base) || (!part.wasUnsaved && `${doc}` === (undone ? part.after : part.before));
      if (!hasMoved && !this.moveEditor(buffer, part, undone)) left.push(part.path);
      else if (wasSaved) saves.push(saveAsItIs(buffer).catch(showError));
    }
    await Promise.all(saves);
    return left;
  }

  private moveEditor(buffer: Buffer, { before = "", after, changes }: Part, undone: boolean): boolean {
    const { view } = buffer;
    const now = textOf(buffer);
    this.moving.add(view);
    try {
      if (crossInHistory(view, this, undone)) return true;
      const next = undone ? carried(now, after, before) : carried(now, before, after);
      if (next !== undefined && next !== now)
        dispatchPart(view, !undone && now === before ? changes : edits(now, next), this, undone);
      return next !== undefined;
    } finally {
      this.moving.delete(view);
    }
  }

  private async moveClosed(parts: Part[], undone: boolean): Promise<string[]> {
    const { checkout } = this;
    const left: string[] = [];
    const rewrites: Rewrite[] = [];
    for (const { path, before, after } of parts) {
      const [from, to] = undone ? [after, before] : [before, after];
      const file = await checkout.api.documentSince(path, "");
      const now = file.missing ? undefined : file.content;
      const next = now !== undefined && from !== undefined && to !== undefined ? carried(now, from, to) : undefined;
      if (now === to) continue;
      if (useTabs.get(checkout).unsaved.includes(path) || (now !== from && next === undefined)) left.push(path);
      else rewrites.push({ path, from: now, to: next ?? to });
    }
    if (rewrites.length > 0) await checkout.api.rewriteFiles(rewrites);
    for (const { path, to } of rewrites)
      if (to === undefined && !useTabs.get(checkout).unsaved.includes(path)) dropTab(checkout, path);
    return left;
  }

  private report(left: string[], undone = false) {
    const { unsaved } = useTabs.get(this.checkout);
    const waiting = this.parts.filter(({ path }) => unsaved.includes(path)).length;
    const files = count(this.parts.length - left.length, "file");
    const rest = waiting > 0 ? ` ${count(waiting, "file")} still ${waiting > 1 ? "have" : "has"} unsaved edits.` : "";
    const action = { label: undone ? "Redo" : "Undo", run: () => this.crossed(!undone) };
    toast({ text: `${this.title}: ${undone ? "undone in" : "changed"} ${files}.${rest}`, action });
    if (left.length > 0) showError(`These files were skipped, because the same lines have changed: ${left.join(", ")}`);
  }
}

/** Makes all the edits or none, as one step to undo. */
export async function applyEdits(view: EditorView, title: string, fileEdits: FileEdit[]) {
  const checkout = checkoutOf(view);
  const parts = fileEdits.map(toPart);
  const [first, second] = parts;
  if (!first) return void toast({ text: `${title}: there is nothing to change.` });
  for (const { path, before } of parts) {
    const buffer = loadedBuffer(checkout, path);
    if (buffer?.view.state.readOnly) throw new Error(`no file was changed, since ${path} is read-only`);
    if (buffer && before !== undefined && textOf(buffer) !== before)
      throw new Error(`no file was changed, since ${path} has changed in the meantime. Try again`);
  }
  if (second || first.path !== view.state.facet(filePath)) await new SpanningEdit(checkout, title, parts).apply();
  else view.dispatch({ changes: first.changes, annotations: isolateHistory.of("full") });
}
