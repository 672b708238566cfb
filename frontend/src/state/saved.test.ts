import { expect, test } from "vitest";
import { mockApi } from "../api/mock";
import { Checkout } from "./checkout";
import { useDrafts } from "./drafts";
import { openPreview, previewTab, usePreview, watchAgent } from "./preview";
import { restoreState, saveState } from "./saved";
import { isShowingApp, offerCursor, openFile, useTabs } from "./tabs";

const checkout = new Checkout("/shop");

test("a state from before a diff's tab was saved opens whole", async () => {
  const state = `{"version":1,"layout":{"sidebar":true,"terminal":true,"chat":true,"sidebarTab":"git"},
    "tabs":{"files":["a.txt"],"active":null,"wrap":true},"chats":{"active":"a","fresh":"b"},
    "drafts":{"texts":{"a":"unsent"},"uploads":{},
    "comments":[{"path":"a.txt","start_line":1,"end_line":1,"code":"x","text":"why?"}]},"expanded":["src"]}`;
  mockApi({ windowState: () => state });
  await restoreState(checkout);
  expect(useTabs.get(checkout)).toMatchObject({ files: ["a.txt"], wrap: true });
  expect(useTabs.get(checkout).gitDiff).toBeUndefined();
  expect(useDrafts.get(checkout).texts).toEqual({ a: "unsent" });
  expect(useDrafts.get(checkout).comments).toMatchObject({ a: [{ path: "a.txt", text: "why?" }] });
});

test("the preview's tab, address and width come back, and no page opens until the user asks", async () => {
  const stored = [""];
  mockApi({ windowState: () => stored.at(-1) ?? "", setWindowState: (state) => void stored.push(state) });
  const [before, after] = [new Checkout("/app"), new Checkout("/app")];
  await restoreState(before);
  openPreview(before, 3000);
  usePreview.set(before, { last: "http://localhost:3000/cart", device: "phone" });
  await saveState(before);
  await restoreState(after);
  expect(isShowingApp(useTabs.get(after))).toBe(true);
  expect(usePreview.get(after)).toEqual({ last: "http://localhost:3000/cart", device: "phone" });
});

test("a tab that only watched a subagent's browser is not saved", () => {
  const watching = new Checkout("/watched");
  watchAgent(watching, "subagent", "Try the cart");
  expect(previewTab(watching)).toBeUndefined();
});

test("the next start returns to the line that the cursor was in", async () => {
  let stored = "";
  mockApi({
    windowState: () => stored,
    setWindowState: (state) => {
      stored = state;
    },
  });
  const [first, next] = [new Checkout("/notes"), new Checkout("/notes")];
  await restoreState(first);
  openFile(first, "a.txt");
  offerCursor(first, () => ({ path: "a.txt", start_line: 105, end_line: 107, selection: "" }));
  await saveState(first);
  await restoreState(next);
  expect(useTabs.get(next)).toMatchObject({ active: "a.txt", reveal: { start: 105, end: 105, columns: [1, 1] } });
});
