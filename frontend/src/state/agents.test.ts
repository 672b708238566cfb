import { expect, test } from "vitest";
import type { Chat, PendingFile } from "../api";
import { agentStatusOf, workByChat } from "./agents";

const file = (added: number, ...chats: string[]) =>
  ({ added, removed: 1, sources: chats.map((chat) => ({ chat })) }) as PendingFile;

test("a chat's lines are counted only while they are all its own", () => {
  const work = workByChat([file(2, "a", "a"), file(3, "a"), file(4, "b", "c"), file(5, "b")]);
  expect(Object.fromEntries(work)).toEqual({
    a: { files: 2, lines: { added: 5, removed: 2 } },
    b: { files: 2 },
    c: { files: 1 },
  });
});

test.each([
  [{ running: true, waiting: true }, [], undefined, "Needs attention"],
  [{ failed: true }, ["a"], undefined, "Needs attention"],
  [{ failed: true }, [], undefined, "Earlier"],
  [{ running: true }, ["a"], { files: 1 }, "Working"],
  [{}, [], { files: 1 }, "Ready for review"],
  [{}, ["a"], undefined, "Ready for review"],
])("%j, unseen %j, with %j is under %s", (chat, unseen, work, standing) => {
  expect(agentStatusOf({ id: "a", ...chat } as Chat, unseen, work)).toBe(standing);
});
