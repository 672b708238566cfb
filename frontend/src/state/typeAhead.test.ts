import { beforeEach, expect, test, vi } from "vitest";
import { holdKeys, releaseKeys } from "./typeAhead";

/** Whether the key reaches what has the focus. */
const press = (key, more = {}) =>
  window.dispatchEvent(Object.assign(new Event("keydown", { cancelable: true }), { key, ...more }));

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("window", new EventTarget());
  holdKeys();
});

test("keys are kept from the editor and handed over once", () => {
  expect(["l", "x", "Backspace", "Shift", "é", "Enter"].filter((key) => press(key))).toEqual([]);
  expect(releaseKeys()).toBe("lx\x7fé\r");
  expect(press("a")).toBe(true);
  expect(releaseKeys()).toBe("");
});

test.each([
  ["a click", () => window.dispatchEvent(new Event("pointerdown"))],
  ["a shortcut", () => press("p", { ctrlKey: true })],
  ["Escape", () => press("Escape")],
  ["a long wait", () => vi.runAllTimers()],
])("after %s, nothing is held or sent", (_, moveOn) => {
  press("x");
  moveOn();
  expect(press("a")).toBe(true);
  expect(releaseKeys()).toBe("");
});
