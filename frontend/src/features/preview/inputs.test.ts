import { expect, test, vi } from "vitest";
import type { PreviewInput } from "../../api";
import { inputQueue, keyInput } from "./inputs";

const plain = { code: "", keyCode: 0, altKey: false, ctrlKey: false, metaKey: false, shiftKey: false };

test("a key types its character unless it is a shortcut", () => {
  const down = (key: string, held = {}) => keyInput("keyDown", { ...plain, key, ...held });
  expect(down("é").text).toBe("é");
  expect(down("Enter").text).toBe("\r");
  expect(down("ArrowLeft").text).toBeUndefined();
  expect(down("a", { ctrlKey: true })).toEqual(expect.not.objectContaining({ text: "a" }));
  expect(down("@", { ctrlKey: true, altKey: true }).text).toBe("@");
  expect(down("z", { metaKey: true, shiftKey: true })).toMatchObject({ command: "redo", modifiers: 12 });
});

test("what waits behind a slow page is joined, and keeps its order", async () => {
  const sent: PreviewInput[][] = [];
  const push = inputQueue(async (batch) => sent.push(batch));
  for (const x of [1, 2, 3]) push({ kind: "mouseMoved", x });
  push({ kind: "mousePressed" });
  for (const delta_y of [10, 20]) push({ kind: "mouseWheel", delta_y });
  await vi.waitFor(() => expect(sent).toHaveLength(2));
  expect(sent).toMatchObject([[{ x: 1 }], [{ x: 3 }, { kind: "mousePressed" }, { delta_y: 30 }]]);
});
