// Between a buffer and its file: following changes, settling conflicts, and saving.
import { isolateHistory } from "@codemirror/commands";
import type { ChangeSpec } from "@codemirror/state";
import { type Document, explain, type Merged } from "../../api";
import { ask } from "../../state/overlays";
import { editFile } from "../../state/tabs";
import { documentsOf } from "../../state/unsaved";
import type { Buffer } from "./buffer";
import { revealConflict } from "./conflictMarkers";
import { prepareToSave } from "./language/onSave";

/** Merges again if the user has typed meanwhile. */
async function merge(buffer: Buffer, theirs: Document, then: (merged: Merged) => void) {
  while (!buffer.closed) {
    const { doc } = buffer.view.state;
    const merged = await buffer.checkout.api.merge(buffer.base.toString(), doc.toString(), theirs.content);
    if (doc === buffer.view.state.doc && !buffer.closed) return then(merged);
  }
}

async function catchUp(buffer: Buffer) {
  const { status, path } = buffer;
  const { document, conflict } = status.getState();
  const found = await buffer.checkout.api.documentSince(path, (conflict ?? document).version ?? "").catch(explain);
  if (buffer.closed || path !== buffer.path) return;
  if (typeof found === "string") return status.setState({ problem: found });
  status.setState({ problem: undefined, missing: found.missing });
  if (found.missing) return status.setState({ conflict: undefined });
  const now = found.unchanged ? conflict : found;
  if (!now) {
    if (found.read_only === document.read_only) return;
    status.setState({ document: { ...document, read_only: found.read_only } });
    return buffer.configure();
  }
  if (!buffer.dirty) return buffer.adopt(now, now.content, false);
  if (now.kind !== "text") {
    return status.setState({ conflict: undefined, problem: "The file on disk is no longer text that can be edited." });
  }
  await merge(buffer, now, (merged) =>
    merged.conflict ? status.setState({ conflict: now }) : buffer.adopt(now, merged.mine, false),
  );
}

/** Brings in what has changed on disk, or shows that it conflicts with the unsaved text. */
export function followDisk(buffer: Buffer): Promise<void> {
  return buffer.inOrder(() => catchUp(buffer));
}

/** Chooses for the lines in conflict. All other changes of both sides are kept. */
export function settleConflict(buffer: Buffer, choice: "mine" | "theirs" | "both"): Promise<void> {
  return buffer.inOrder(async () => {
    const { conflict } = buffer.status.getState();
    if (!conflict) throw new Error("this file has no conflict with the disk");
    await merge(buffer, conflict, (merged) => {
      // In two steps, so that Undo reverts the choice and not the disk's other changes.
      buffer.adopt(conflict, merged.mine, false);
      if (merged.conflict) buffer.adopt(conflict, merged[choice] ?? "", true);
      if (choice === "both") revealConflict(buffer.view);
    });
    buffer.view.focus();
  });
}

/** Undo brings the unsaved text back. */
export function revert(buffer: Buffer): Promise<void> {
  return buffer.inOrder(async () => {
    const now = await buffer.checkout.api.document(buffer.path);
    if (!buffer.closed) buffer.adopt(now, now.content, true);
  });
}

/** Does what .editorconfig asks for before a save. */
function tidy({ view, status }: Buffer) {
  const { style } = status.getState().document;
  const { doc } = view.state;
  const changes: ChangeSpec[] = [];
  let [end, lastLength] = [-1, doc.line(doc.lines).length];
  for (const line of style?.trim_space ? doc.iterLines() : []) {
    end += line.length + 1;
    lastLength = line.length;
    while (line[lastLength - 1] === " " || line[lastLength - 1] === "\t") lastLength--;
    if (lastLength < line.length) changes.push({ from: end - line.length + lastLength, to: end });
  }
  if (style?.final_newline && lastLength > 0) changes.push({ from: doc.length, insert: "\n" });
  if (changes.length > 0) view.dispatch({ changes, annotations: isolateHistory.of("full") });
}

const maxAttempts = 5;

async function write(buffer: Buffer, toUtf8: boolean, tidies = true, attempt = 1): Promise<void> {
  const { path, status, view } = buffer;
  const { document, conflict, missing, problem } = status.getState();
  if (buffer.closed || document.kind !== "text" || !(buffer.dirty || missing || toUtf8)) return;
  if (conflict) {
    editFile(buffer.checkout, path);
    throw new Error(`${path} was not saved: it has changed on disk in the same lines. Choose which to keep first`);
  }
  if (attempt > 1 && problem) throw new Error(`${path} was not saved. ${problem}`);
  if (attempt > maxAttempts) throw new Error(`${path} was not saved, because it keeps changing on disk. Try again`);
  if (tidies) tidy(buffer);
  const { doc } = view.state;
  const text = doc.toString();
  const { encoding, ending } = document;
  const version = missing ? undefined : document.version;
  const saving = { path, text: "", version, encoding, ending, to_utf8: toUtf8 };
  const saved = await documentsOf(buffer.checkout).saveDocument(saving, buffer.shared.send(), doc.length);
  if (saved.document) return buffer.saved({ ...saved.document, content: text }, doc);
  if (saved.stale) {
    await catchUp(buffer);
    return write(buffer, toUtf8, tidies, attempt + 1);
  }
  const reason = explain(saved.unencodable);
  if (toUtf8) throw new Error(reason);
  const loss = text.includes("\uFFFD")
    ? " Saving as UTF-8 replaces every invalid byte in the file with U+FFFD, in all of its lines."
    : "";
  const question = {
    title: `${path} cannot be saved in its current encoding`,
    text: reason + loss,
    confirm: "Save as UTF-8",
  };
  if (await ask(question)) await write(buffer, true, tidies);
}

export function save(buffer: Buffer, toUtf8 = false): Promise<void> {
  return buffer.inOrder(async () => {
    if (buffer.dirty && !buffer.status.getState().conflict) await prepareToSave(buffer.view);
    await write(buffer, toUtf8);
  });
}

/** For a save that the user has not asked for, and that must add no edit of its own. */
export function saveAsItIs(buffer: Buffer): Promise<void> {
  return buffer.inOrder(() => write(buffer, false, false));
}
