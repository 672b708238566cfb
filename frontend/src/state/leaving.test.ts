import { expect, test, vi } from "vitest";
import { api } from "../api";
import { answerWith } from "../api/mock";
import { setDraft } from "./drafts";
import { leaveFolder } from "./leaving";
import { restoreState, saveState } from "./saved";
import { withStored } from "./unsaved";

const calls: string[] = [];
const Call = async (method: string) => calls.push(method) && btoa('""');
const [body, reload] = [{ inert: false }, vi.fn()];
vi.stubGlobal("window", { setTimeout: () => 1 });
answerWith(Call);
vi.stubGlobal("document", { body });
vi.stubGlobal("location", { reload });

async function store(text: string) {
  calls.length = 0;
  setDraft("chat", text);
  withStored(() => api.dropUnsaved("a.txt"));
  await saveState();
  await new Promise((done) => setTimeout(done));
  return calls.toSorted();
}

test("the old page stores nothing in the next folder, but goes on if that does not open", async () => {
  await restoreState();
  await expect(leaveFolder(() => Promise.reject(new Error("it is gone")))).rejects.toThrow("it is gone");
  expect(await store("one")).toEqual(["DropUnsaved", "SetWindowState"]);
  expect(body.inert).toBe(false);

  leaveFolder(async () => {});
  expect(await store("two")).toEqual([]);
  expect(body.inert).toBe(true);
  expect(reload).toHaveBeenCalledOnce();
});
