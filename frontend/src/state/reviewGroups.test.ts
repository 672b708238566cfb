import { expect, test } from "vitest";
import type { Chat, PendingFile } from "../api";
import { foldBulk, groupFiles } from "./reviewGroups";

const edit = { chat: "a", checkpoint: 1, turn: 1 };
const install = { chat: "b", checkpoint: 2, turn: 3, command: 7, text: "npm install" };
const file = (path, sources, status = "modified") => ({ path, sources, status }) as PendingFile;
const files = [file("src/a", [edit, install]), file("src/b", [edit]), file("top", [install])];
const chats = [{ id: "a", title: "Fix it" }] as Chat[];

test.each([
  ["chat", ["A deleted chat: src/a top", "Fix it: src/a src/b"]],
  ["turn", ["Turn 3 of A deleted chat: src/a top", "Turn 1 of Fix it: src/a src/b"]],
  ["command", ["npm install: src/a top", "Edits: src/a src/b"]],
  ["folder", ["src/: src/a src/b", "Root folder: top"]],
] as const)("by %s, a file is in the group of each of its sources", (grouping, want) => {
  const groups = groupFiles(files, grouping, chats);
  expect(groups.map(({ label, files }) => `${label}: ${files.map(({ path }) => path).join(" ")}`)).toEqual(want);
  for (const group of groups) expect(group.files.map(({ scope }) => scope)).toEqual(group.files.map(() => group.scope));
});

test("only many files that one command alone has added are folded", () => {
  const added = (count) => Array.from({ length: count }, (_, n) => file(`out/${n}`, [install], "added"));
  const kept = [
    ...files,
    file("edited", [install, edit], "added"),
    { ...file("mine", [install], "added"), mixed: true },
  ];
  expect(foldBulk([...kept, ...added(19)]).bulk).toEqual([]);
  const { single, bulk } = foldBulk([...kept, ...added(20)]);
  expect([single, bulk.map(({ label, files }) => [label, files.length])]).toEqual([kept, [["npm install", 20]]]);
});
