import type { Mention } from "../../../api";

/** A word that starts with @ or /. `typed` is its part before the caret. */
export interface Word {
  start: number;
  end: number;
  typed: string;
}

export function wordAt(text: string, caret: number): Word | undefined {
  const typed = /(?:^|[\s([])([@/]\S*)$/.exec(text.slice(Math.max(0, caret - 300), caret))?.[1];
  if (!typed) return undefined;
  const rest = /^\S*/.exec(text.slice(caret))?.[0] ?? "";
  return { start: caret - typed.length, end: caret + rest.length, typed };
}

/** Puts a choice in the word's place, with the caret after one space. */
export function complete(text: string, word: Word, choice: string): { text: string; caret: number } {
  const before = `${text.slice(0, word.start)}${choice} `;
  return { text: before + text.slice(word.end).replace(/^ /, ""), caret: before.length };
}

/** Whether the message is already this built-in command, such as /help, so that there is nothing left to complete. */
export const isTypedOut = (message: string, { kind, text }: Mention) =>
  kind === "action" && message.trim().toLowerCase() === text;
