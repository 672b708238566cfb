import { beforeEach, expect, test, vi } from "vitest";
import type { GitBranch, GitStatus } from "../../api";
import { mockApi } from "../../api/mock";
import { Checkout } from "../../state/checkout";
import { refreshGit } from "../../state/git";
import { useOverlays } from "../../state/overlays";
import { markUnsaved, useTabs } from "../../state/tabs";
import { act, commit, setAmend, useGitWork } from "./actions";
import { branchChoices } from "./branchChoices";
import { commitMessage, setCommitMessage, useOffer } from "./message";

const checkout = new Checkout("/shop");

let steps: string[];
let status: GitStatus;

vi.mock("../editor/buffers", () => ({
  saveFiles(_: Checkout, paths: string[]) {
    steps.push(`save ${paths}`);
    for (const path of paths) if (path !== "locked") markUnsaved(checkout, path, false);
  },
}));

const listed = (...paths: string[]) => ({ total: paths.length, files: paths.map((path) => ({ path, mark: "M" })) });

function become(change: Partial<GitStatus>) {
  status = { repository: true, branch: "main", conflicts: listed(), staged: listed(), unstaged: listed(), ...change };
  return refreshGit(checkout);
}

beforeEach(async () => {
  steps = [];
  mockApi({
    gitStatus: () => status,
    gitLog: () => [{ message: "The last" }],
    gitStage: (targets) => void steps.push(`stage ${targets.map(({ path }) => path).join() || "all"}`),
    gitResolve: (path) => void steps.push(`resolve ${path}`),
    gitCommit: () => void steps.push("commit"),
  });
  useTabs.set(checkout, { unsaved: [] });
  setCommitMessage(checkout, "");
  await become({});
});

async function answer(title: string, given: boolean | "other") {
  await vi.waitFor(() => expect(useOverlays.getState().question?.title).toBe(title));
  useOverlays.getState().question?.answer(given);
}

async function commitAnswering(title: string, given: boolean | "other") {
  setCommitMessage(checkout, "Finish");
  commit(checkout);
  await answer(title, given);
  await vi.waitFor(() => expect(useGitWork.get(checkout).busy).toBeUndefined());
}

const saveQuestion = "Save your edits first?";

test.each([
  ["resolve", "a", true, ["save a", "resolve a"]],
  ["resolve", "a", false, []],
  ["resolve", "locked", true, ["save locked"]],
  ["stage", "a", true, ["save a", "stage a"]],
  ["stage", "a", "other", ["stage a"]],
] as const)("%s of the unsaved %s, with the answer %s", async (verb, path, given, done) => {
  useTabs.set(checkout, { unsaved: [path, "unrelated"] });
  await Promise.all([act(checkout, verb, { path }), answer(saveQuestion, given)]);
  expect(steps).toEqual(done);
});

test("a commit takes in the unsaved edits of a staged file", async () => {
  await become({ staged: listed("a") });
  useTabs.set(checkout, { unsaved: ["a", "unrelated"] });
  await commitAnswering(saveQuestion, true);
  expect(steps).toEqual(["save a", "stage a", "commit"]);
});

test.each([
  [true, ["stage all", "commit"]],
  ["other", ["commit"]],
  [false, []],
] as const)("a merge with nothing staged asks, and the answer is %s", async (given, done) => {
  await become({ operation: "merge", unstaged: listed("a") });
  await commitAnswering("Nothing is staged", given);
  expect(steps).toEqual(done);
});

test("Amend and its message end with a switch of branch", async () => {
  await setAmend(checkout, true);
  expect([useOffer.get(checkout).amend, commitMessage(checkout)]).toEqual([true, "The last"]);
  await become({ branch: "other" });
  expect([useOffer.get(checkout).amend, commitMessage(checkout)]).toEqual([false, ""]);
});

test("a merge's message ends with the merge, and a typed one stays", async () => {
  await become({ operation: "merge", message: "Merge fix" });
  expect(commitMessage(checkout)).toBe("Merge fix");
  await become({});
  expect(commitMessage(checkout)).toBe("");
  setCommitMessage(checkout, "Mine");
  await become({ branch: "other", operation: "merge", message: "Merge fix" });
  expect(commitMessage(checkout)).toBe("Mine");
});

test.each([
  ["fix", ["new fix", "fix-login"]],
  ["fix-login", ["fix-login"]],
  ["docs", ["origin/docs", "new docs"]],
  ["", ["fix-login", "origin/docs"]],
])("Enter after typing the branch %j takes the first of %j", (query, choices) => {
  const branches = [{ name: "fix-login" }, { name: "origin/docs", remote: true }] as GitBranch[];
  expect(branchChoices(branches, query).map((it) => (typeof it === "string" ? `new ${it}` : it.name))).toEqual(choices);
});
