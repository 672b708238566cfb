import { EditorState, Text } from "@codemirror/state";
import { expect, it } from "vitest";
import type { DocumentEdit } from "../../api";
import { mockApi } from "../../api/mock";
import { Checkout } from "../../state/checkout";
import { storeUnsavedNow } from "../../state/unsaved";
import { toSpecs } from "./language/positions";
import { OpenText } from "./openText";

const textOf = (text: string) => Text.of(text.split("\n"));

/** Mocks the Go side, which refuses an edit that does not follow the last. */
function setUp(file: string) {
  const go = new Map<string, { text: string; base: string; revision: number }>();
  const edits: DocumentEdit[] = [];
  const files = [file];
  mockApi({
    storeUnsaved: () => [],
    closeDocument: (path) => go.delete(path),
    editDocument(edit) {
      edits.push(edit);
      const file = files[Number(edit.version) - 1] ?? "";
      const last = edit.version ? { text: file, base: file, revision: edit.revision - 1 } : go.get(edit.path);
      if (edit.text === undefined && last?.revision !== edit.revision - 1) throw new Error("out of step");
      const doc = textOf(edit.text ?? last?.text ?? "");
      const text = EditorState.create({ doc })
        .update({ changes: toSpecs(doc, edit.changes ?? []) })
        .newDoc.toString();
      go.set(edit.path, { text, base: edit.clean ? text : (edit.base ?? last?.base ?? ""), revision: edit.revision });
    },
  });
  const base = textOf(file);
  const document = { path: "a", kind: "text" as const, size: 0, content: file, version: "1", encoding: "UTF-8" };
  const buffer = {
    checkout: new Checkout("/shop"),
    path: "a",
    base,
    view: { state: EditorState.create({ doc: base }) },
    status: { getState: () => ({ document }) },
    get dirty() {
      return !this.view.state.doc.eq(this.base);
    },
  };
  const shared = new OpenText(buffer, base, false);
  const type = (from: number, to: number, insert: string) => {
    const typed = buffer.view.state.update({ changes: { from, to, insert } });
    buffer.view.state = typed.state;
    shared.follow(typed);
    shared.sendSoon();
  };
  const save = () => {
    buffer.base = buffer.view.state.doc;
    document.version = `${files.push(`${buffer.base}`)}`;
  };
  return { go, edits, buffer, shared, type, save };
}

it("sends nothing for a file that is only read, and only the change for a key", async () => {
  const { edits, shared, type } = setUp("one\ntwo");
  shared.sendSoon();
  await shared.flush();
  expect(edits).toEqual([]);
  type(4, 4, "x");
  await shared.flush();
  expect(JSON.stringify(edits)).not.toContain("two");
  expect(edits).toMatchObject([{ version: "1", changes: [{ text: "x" }] }]);
});

it("leaves Go with the editor's text and base, whatever is typed, moved, saved or forgotten", async () => {
  let seed = 1;
  const random = (below: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  for (let round = 0; round < 100; round++) {
    const { go, buffer, shared, type, save } = setUp("one\ntwo\nthree");
    for (let step = 0; step < 20; step++) {
      const choice = random(10);
      if (choice === 0) go.clear();
      if (choice === 1) buffer.path = `file${step}`;
      if (choice === 2) save();
      if (choice === 3) await shared.flush();
      if (choice === 4) await Promise.resolve();
      const { length } = buffer.view.state.doc;
      const from = random(length + 1);
      type(from, Math.min(length, from + random(3)), ["a", "\n", "bc\nd"][random(3)] ?? "");
    }
    await Promise.resolve();
    await storeUnsavedNow(buffer.checkout);
    expect([...go]).toMatchObject([[buffer.path, { text: `${buffer.view.state.doc}`, base: `${buffer.base}` }]]);
  }
});
