import { beforeEach, expect, test, vi } from "vitest";
import { holdKeys, releaseKeys } from "./typeAhead";

/** Whether the key reaches what has the focus. */
const press = (key, more = {}) =>
  window.dispatchEvent(Object.assign(new Event("keydown", { cancelable: true }), { key, ...more }));

function handled() {
  const event = new Event("keydown", { cancelable: true });
  event.preventDefault();
  return event;
}

beforeEach(() => {
  releaseKeys();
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

test("a shell's Ctrl keys are kept too, and holding again loses nothing", () => {
  press("x");
  expect(["Control", "a", "ArrowLeft"].filter((key) => press(key, { ctrlKey: true }))).toEqual([]);
  holdKeys();
  press("@", { ctrlKey: true, altKey: true });
  expect(releaseKeys()).toBe("x\x01@");
});

test.each([
  ["a click", () => window.dispatchEvent(new Event("pointerdown"))],
  ["a command's shortcut", () => window.dispatchEvent(handled())],
  ["Escape", () => press("Escape")],
  ["a long wait", () => vi.runAllTimers()],
])("after %s, nothing is held or sent", (_, moveOn) => {
  press("x");
  moveOn();
  expect(press("a")).toBe(true);
  expect(releaseKeys()).toBe("");
});
