import { expect, test } from "vitest";
import { complete, isTypedOut, wordAt } from "./word";

test("only a word that starts with a sign is completed", () => {
  expect(wordAt("see (@src/a", 11)?.typed).toBe("@src/a");
  expect(wordAt("/au", 3)?.typed).toBe("/au");
  for (const text of ["ada@example.com", "and/or", "@done "]) expect(wordAt(text, text.length)).toBeUndefined();
});

test("a choice replaces the whole word, wherever the caret is in it", () => {
  const text = "fix @carx now";
  const word = wordAt(text, 7);
  expect(word && complete(text, word, "@cart.ts")).toEqual({ text: "fix @cart.ts now", caret: 13 });
});

test("Enter runs a built-in command that is typed in full, and completes anything else", () => {
  expect(isTypedOut("/help", { kind: "action", text: "/help" })).toBe(true);
  expect(isTypedOut("/hel", { kind: "action", text: "/help" })).toBe(false);
  expect(isTypedOut("see /help", { kind: "action", text: "/help" })).toBe(false);
  expect(isTypedOut("/deploy", { kind: "command", text: "/deploy" })).toBe(false);
});
