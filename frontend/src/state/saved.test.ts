import { expect, test } from "vitest";
import { mockApi } from "../api/mock";
import { Checkout } from "./checkout";
import { useDrafts } from "./drafts";
import { restoreState } from "./saved";
import { useTabs } from "./tabs";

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
