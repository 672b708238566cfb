import { beforeEach, expect, test, vi } from "vitest";
import type { GitTracking, PullRequestPlan } from "../../api";
import { mockApi } from "../../api/mock";
import { Checkout } from "../../state/checkout";
import { useOverlays } from "../../state/overlays";
import { useGitWork } from "./actions";
import { draftText, propose, storedText, storeText } from "./pullRequest";
import { forcePush, pull, transfer, useSync } from "./sync";

let checkout: Checkout;
let steps: unknown[];
let tracking: GitTracking;
let pushFails: boolean;

const text = { title: "Retry", body: "Why\nand how" };
const plan: PullRequestPlan = { branch: "fix", base: "origin/main", repository: "", commits: 1, text, tool: "gh" };

beforeEach(() => {
  [checkout, steps, pushFails] = [new Checkout("/shop"), [], false];
  tracking = { branch: "fix", remote: "origin", remote_branch: "fix", tip: "abc", ahead: 1, behind: 1 };
  mockApi({
    gitStatus: () => ({ staged: {}, unstaged: {}, conflicts: {} }),
    gitTracking: () => tracking,
    gitNextPrompt: () => new Promise(() => {}),
    gitOverwritten: () => [{ id: "abc", message: "Theirs\n\nMore", author: "Bo" }],
    gitPull: (how) => steps.push(how) && { upstream: "origin/fix", commits: 1, diverged: how === "configured" },
    gitPush(push) {
      steps.push(push);
      if (pushFails) throw new Error("git could not push");
    },
    gitDraftPullRequest: () => ({ title: "Drafted", body: "" }),
    gitCreatePullRequest: () => steps.push("create") && { number: 214, url: "" },
  });
});

async function answer(given: boolean | "other") {
  const question = await vi.waitUntil(() => useOverlays.getState().question, { interval: 1 });
  question.answer(given);
  return question;
}

test("a diverged pull goes on only in the way that was chosen", async () => {
  await Promise.all([pull(checkout), answer(false)]);
  await Promise.all([pull(checkout), answer("other")]);
  expect(steps).toEqual(["configured", "configured", "rebase"]);
  expect(useGitWork.get(checkout).failure).toBeUndefined();
});

test("a forced push names what it overwrites, and is leased on that", async () => {
  const [, question] = await Promise.all([forcePush(checkout), answer(false)]);
  expect([question.items, steps]).toEqual([["abc Theirs (Bo)"], []]);
  await Promise.all([forcePush(checkout), answer(true)]);
  expect(steps).toEqual([{ branch: "fix", overwrite: "abc" }]);
});

test("a pull request follows a plain push, and keeps its text until it exists", async () => {
  storeText(checkout, "fix", text);
  pushFails = true;
  await expect(propose(checkout, plan, text, false)).rejects.toThrow("could not push");
  expect(storedText(checkout, "fix")).toEqual(text);
  pushFails = false;
  await propose(checkout, plan, text, false);
  expect(steps).toEqual([{ branch: "fix" }, { branch: "fix" }, "create"]);
  expect(storedText(checkout, "fix")).toBeUndefined();
});

test("a draft does not replace what was typed while it was written", async () => {
  const drafting = draftText(checkout, plan, new AbortController().signal);
  storeText(checkout, "fix", text);
  expect((await drafting)?.text.title).toBe("Drafted");
  expect(storedText(checkout, "fix")).toEqual(text);
});

test("a prompt that no view shows is pointed to, and stopping is no failure", async () => {
  mockApi({
    gitStatus: () => ({ staged: {}, unstaged: {}, conflicts: {} }),
    gitNextPrompt: (seen) => (seen ? new Promise(() => {}) : { id: 1, kind: "secret" }),
  });
  const reminds = () => useOverlays.getState().toasts.some(({ text }) => text.includes("waiting"));
  let fail = (_: Error) => {};
  const pushing = transfer(checkout, "Pushing…", () => new Promise((_, reject) => (fail = reject)));
  await vi.waitUntil(reminds, { interval: 1 });
  useSync.set(checkout, { views: 1 });
  expect(reminds()).toBe(false);
  useSync.set(checkout, { views: 0 });
  useSync.get(checkout).running?.stop();
  fail(new Error("git was stopped"));
  expect([await pushing, reminds(), useSync.get(checkout).prompt]).toEqual([undefined, false, undefined]);
});
