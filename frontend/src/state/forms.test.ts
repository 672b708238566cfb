import { beforeEach, expect, test } from "vitest";
import { draftsUnder, formDraft, mayDiscardForms, useForms } from "./forms";
import { useOverlays } from "./overlays";

beforeEach(() => useForms.setState({}, true));
const stored = { model: "a", cap: "2" };

test("a draft's untouched fields follow the file", () => {
  formDraft("models/chains", stored).edit({ cap: "" });
  expect(formDraft("models/chains", { model: "by hand", cap: "2" }).fields).toEqual({ model: "by hand", cap: "" });
});

test("saving leaves other forms, and what was typed meanwhile", () => {
  formDraft("web/form", { key: "" }).edit({ key: "k" });
  formDraft("models/chains", stored).edit({ model: "b", cap: "3" });
  const saving = formDraft("models/chains", stored);
  saving.edit({ cap: "35" });
  saving.saved();
  expect(useForms.getState()).toEqual({ "web/form": { key: "k" }, "models/chains": { cap: "35" } });
});

test("drafts go only after a question, and a change that was typed back is none", async () => {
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
