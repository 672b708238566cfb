// The buffers of the open tabs. Each is made when first needed, and follows the disk until its tab closes.
import { type Document, explain } from "../../api";
import type { Checkout } from "../../state/checkout";
import { coalesce } from "../../state/coalesce";
import { noteMove } from "../../state/moves";
import { showError } from "../../state/overlays";
import { perCheckout } from "../../state/stores";
import { followMove, onTabMove, useTabs } from "../../state/tabs";
import { onFilesChanged } from "../../state/tree";
import { documentsOf } from "../../state/unsaved";
import { Buffer } from "./buffer";
import { followDisk, save } from "./disk";
import { stopInlineEdit } from "./inline/session";

const buffersOf = perCheckout((checkout) => {
  const buffers = new Map<string, Buffer>();
  followFiles(checkout, buffers);
  followTabs(checkout, buffers);
  checkout.onClose(() => buffers.forEach(remove));
  return buffers;
});
const loading = perCheckout(() => new Map<string, Promise<Buffer | undefined>>());
const followers = new WeakMap<Buffer, () => Promise<void>>();

export function loadedBuffer(checkout: Checkout, path: string): Buffer | undefined {
  return buffersOf(checkout).get(path);
}

/** Returns nothing if the tab has closed or moved meanwhile. */
export function openBuffer(checkout: Checkout, path: string): Promise<Buffer | undefined> {
  if (loadedBuffer(checkout, path)) return Promise.resolve(loadedBuffer(checkout, path));
  const opening = loading(checkout).get(path) ?? load(checkout, path).finally(() => loading(checkout).delete(path));
  loading(checkout).set(path, opening);
  return opening;
}

async function load(checkout: Checkout, path: string): Promise<Buffer | undefined> {
  const [found, stored] = await Promise.all([
    checkout.api.document(path).catch(explain),
    documentsOf(checkout).unsaved(path),
  ]);
  if (!useTabs.get(checkout).files.includes(path) || loadedBuffer(checkout, path)) return loadedBuffer(checkout, path);
  if (stored) {
    // This version matches no file, so the disk is merged in like any later change.
    const { base: content, encoding, ending } = stored;
    const base: Document = { path, kind: "text", size: 0, content, encoding, ending, version: "restored" };
    const isCurrent = typeof found === "object" && found.kind === "text" && found.content === stored.base;
    const buffer = add(new Buffer(checkout, path, isCurrent ? found : base, stored.text));
    await refresh(buffer);
    return buffer;
  }
  if (typeof found === "string") throw new Error(found);
  if (found.path === path) return add(new Buffer(checkout, path, found));
  // One file has one tab, however a link spelled its path.
  followMove(checkout, path, found.path);
  return undefined;
}

function add(buffer: Buffer): Buffer {
  buffersOf(buffer.checkout).set(buffer.path, buffer);
  followers.set(
    buffer,
    coalesce(() => followDisk(buffer).catch(showError)),
  );
  // Undoing all edits ends a conflict.
  buffer.subscribe(({ docChanged }) => {
    const { conflict, problem } = buffer.status.getState();
    if (docChanged && (conflict || problem) && !buffer.dirty) refresh(buffer);
  });
  return buffer;
}

export async function refresh(buffer: Buffer) {
  await followers.get(buffer)?.();
}

function remove(buffer: Buffer) {
  buffersOf(buffer.checkout).delete(buffer.path);
  stopInlineEdit(buffer.view);
  buffer.close();
}

/** A file that cannot be saved does not block the others. */
export async function saveFiles(checkout: Checkout, paths: string[]) {
  for (const path of paths) {
    await openBuffer(checkout, path)
      .then((buffer) => buffer && save(buffer))
      .catch(showError);
  }
}

/** More changes at once are a checkout or a build, not a rename. */
const maxRenamePaths = 20;

/** Nothing reports a plain `mv`, but the file's bytes turn up under one new path as the old one goes. */
async function followRename(buffer: Buffer, others: string[]) {
  const { path, status } = buffer;
  await refresh(buffer);
  const { missing, document } = status.getState();
  if (!missing || !document.size || !document.version) return;
  const found = await Promise.all(
    others.map((other) => buffer.checkout.api.documentSince(other, document.version ?? "").catch(() => undefined)),
  );
  const [same, ...more] = others.filter((_, n) => found[n]?.unchanged);
  if (same && more.length === 0 && buffer.path === path) noteMove(buffer.checkout, path, same);
}

function followFiles(checkout: Checkout, buffers: Map<string, Buffer>) {
  onFilesChanged(checkout, (touches) => {
    for (const buffer of buffers.values()) if (touches(buffer.path)) refresh(buffer);
  });
  checkout.onEvent("files_changed", ({ paths = [] }) => {
    if (paths.length > maxRenamePaths) return;
    const others = paths.filter((path) => !buffers.has(path));
    for (const buffer of buffers.values())
      if (others.length > 0 && paths.includes(buffer.path)) followRename(buffer, others);
  });
  // Files outside the workspace are not watched.
  checkout.onFocus(() => {
    const buffer = buffers.get(useTabs.get(checkout).active ?? "");
    if (buffer) refresh(buffer);
  });
}

function followTabs(checkout: Checkout, buffers: Map<string, Buffer>) {
  onTabMove(checkout, (from, to) => {
    const { unsaved } = useTabs.get(checkout);
    const [moved, replaced] = [buffers.get(from), buffers.get(to)];
    if (unsaved.includes(to)) return;
    if (replaced && (moved || unsaved.includes(from))) remove(replaced);
    if (!moved) return;
    buffers.delete(from);
    buffers.set(to, moved);
    moved.path = to;
    moved.configure();
    refresh(moved);
  });
  useTabs.subscribe(checkout, ({ files, wrap }, before) => {
    for (const buffer of buffers.values()) {
      if (files !== before.files && !files.includes(buffer.path)) remove(buffer);
      else if (wrap !== before.wrap) buffer.configure();
    }
  });
}
