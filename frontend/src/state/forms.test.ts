import { beforeEach, expect, test, vi } from "vitest";

const storage = new Map<string, string>();
vi.stubGlobal("sessionStorage", { getItem: (name) => storage.get(name) ?? null, setItem: storage.set.bind(storage) });

/** The modules as they are after a change of folder, which reloads the page. */
async function reload() {
  vi.resetModules();
  return { ...(await import("./forms")), ...(await import("./overlays")) };
}

beforeEach(() => storage.clear());
const stored = { model: "a", cap: "2" };

test("a draft survives a reload, and its untouched fields follow the file", async () => {
  (await reload()).formDraft("models/chains", stored).edit({ cap: "" });
  const { formDraft } = await reload();
  expect(formDraft("models/chains", { model: "by hand", cap: "2" }).fields).toEqual({ model: "by hand", cap: "" });
});

test("saving leaves other forms, and what was typed meanwhile", async () => {
  const { formDraft, useForms } = await reload();
  formDraft("web/form", { key: "" }).edit({ key: "k" });
  formDraft("models/chains", stored).edit({ model: "b", cap: "3" });
  const saving = formDraft("models/chains", stored);
  saving.edit({ cap: "35" });
  saving.saved();
  expect(useForms.getState()).toEqual({ "web/form": { key: "k" }, "models/chains": { cap: "35" } });
});

test("drafts go only after a question, and a change that was typed back is none", async () => {
  const { formDraft, draftsUnder, mayDiscardForms, useOverlays } = await reload();
  for (const cap of ["3", "2"]) formDraft("models/chains", stored).edit({ cap });
  expect(await mayDiscardForms()).toBe(true);
  formDraft("models/chains", stored).edit({ cap: "3" });
  for (const yes of [false, true]) {
    const answer = mayDiscardForms();
    expect(useOverlays.getState().question?.items).toEqual(["models: chains"]);
    useOverlays.getState().question?.answer(yes);
    expect([await answer, draftsUnder("models/")]).toEqual([yes, yes ? [] : ["chains"]]);
  }
});
