import { type ChangeSpec, EditorState } from "@codemirror/state";
import { expect, test, vi } from "vitest";
import { inlineField, proposalOf, setInline } from "./field";

vi.hoisted(() => vi.stubGlobal("navigator", { platform: "Linux" }));

test.each<[string, ChangeSpec, string | undefined]>([
  ["nothing changes", [], "ONE\ntwo\nthree"],
  ["a line is added above", { from: 0, insert: "new\n" }, "ONE\ntwo\nthree"],
  ["another selected line is typed in", { from: 11, insert: " mine" }, "ONE\ntwo mine\nthree"],
  ["a selected line is deleted", { from: 8, to: 12 }, "ONE\nthree"],
  ["the same line is typed in", { from: 7, insert: " mine" }, undefined],
])("accepting reverts nothing when %s meanwhile", (_, changes, accepted) => {
  const rounds = [{ instruction: "Shout.", proposal: "ONE\ntwo\nthree" }];
  const inline = { from: 4, to: 17, path: "a", host: {} as HTMLElement, rounds, original: "one\ntwo\nthree" };
  const opened = EditorState.create({ doc: "top\none\ntwo\nthree\nend", extensions: inlineField });
  const { state } = opened.update({ effects: setInline.of(inline) }).state.update({ changes });
  expect(proposalOf(state)).toBe(accepted);
});
