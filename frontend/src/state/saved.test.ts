import { expect, test, vi } from "vitest";
import { answerWith } from "../api/mock";
import { useDrafts } from "./drafts";
import { restoreState } from "./saved";
import { useTabs } from "./tabs";

test("a state from before a diff's tab was saved opens whole", async () => {
  const state = `{"version":1,"layout":{"sidebar":true,"terminal":true,"chat":true,"sidebarTab":"git"},
    "tabs":{"files":["a.txt"],"active":null,"wrap":true},"chats":{"active":"a","fresh":"b"},
    "drafts":{"texts":{"a":"unsent"},"uploads":{},
    "comments":[{"path":"a.txt","start_line":1,"end_line":1,"code":"x","text":"why?"}]},"expanded":["src"]}`;
  vi.stubGlobal("window", {});
  answerWith(async () => btoa(JSON.stringify(state)));
  await restoreState();
  expect(useTabs.getState()).toMatchObject({ files: ["a.txt"], wrap: true });
  expect(useTabs.getState().gitDiff).toBeUndefined();
  expect(useDrafts.getState().texts).toEqual({ a: "unsent" });
  expect(useDrafts.getState().comments).toMatchObject({ a: [{ path: "a.txt", text: "why?" }] });
});
