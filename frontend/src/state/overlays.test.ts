import { beforeEach, expect, test, vi } from "vitest";
import { holdToasts, showError, toast, useOverlays } from "./overlays";

const shown = () => useOverlays.getState().toasts.map(({ text }) => text);

beforeEach(() => {
  vi.useFakeTimers();
  useOverlays.setState({ toasts: [] });
});

test("an error goes by itself, but not while it is being read", () => {
  showError("it failed");
  holdToasts(true);
  vi.advanceTimersByTime(60_000);
  expect(shown()).toEqual(["It failed."]);
  holdToasts(false);
  vi.advanceTimersByTime(20_000);
  expect(shown()).toEqual([]);
});

test("news of damage stays", () => {
  toast({ text: "Damaged.", isError: true, stays: true });
  vi.advanceTimersByTime(600_000);
  expect(shown()).toEqual(["Damaged."]);
});
