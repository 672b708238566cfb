import { expect, test, vi } from "vitest";
import { afterTyping, followTyping } from "./typing";

test("what opens unasked waits for a pause in typing", () => {
  vi.useFakeTimers();
  vi.stubGlobal("window", new EventTarget());
  followTyping();
  const type = () => window.dispatchEvent(Object.assign(new Event("keydown"), { key: "a" }));
  const open = vi.fn();
  type();
  afterTyping(open);
  for (let n = 0; n < 10; n++) {
    vi.advanceTimersByTime(400);
    type();
  }
  expect(open).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1500);
  expect(open).toHaveBeenCalledOnce();
});
