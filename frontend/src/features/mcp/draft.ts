// A server's definition as the text of a form, and back.
import type { McpDefinition } from "../../api";
import { fromLines, toLines } from "../settings/lines";

export type Draft = {
  kind: "local" | "remote";
  command: string;
  env: string;
  url: string;
  headers: string;
  clientId: string;
  clientSecret: string;
};

function quote(word: string): string {
  if (/^[^\s"']+$/.test(word)) return word;
  return word
    .split('"')
    .map((part) => `"${part}"`)
    .join(`'"'`);
}

export function commandLine({ command = "", args = [] }: McpDefinition): string {
  // A command alone may be a whole line already.
  return args.length === 0 ? command : [command, ...args].map(quote).join(" ");
}

/** Splits a line at the spaces outside quotes. A backslash is an ordinary character, as Windows paths need. */
export function splitWords(line: string): string[] {
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(line.replace(quoted, ""))) throw new Error("a quote in the command is not closed");
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(quoted, "$1$2"));
}

export function draftOf(definition: McpDefinition = {}): Draft {
  return {
    kind: definition.url ? "remote" : "local",
    command: commandLine(definition),
    env: toLines(definition.env, "="),
    url: definition.url ?? "",
    headers: toLines(definition.headers, ": "),
    clientId: definition.auth?.CLIENT_ID ?? "",
    clientSecret: definition.auth?.CLIENT_SECRET ?? "",
  };
}

/** Keeps what the form does not show, and what the user has not touched. */
export function definitionOf(draft: Draft, before: McpDefinition = {}): McpDefinition {
  const old = draftOf(before);
  const kept = draft.kind === old.kind ? before : { timeout: before.timeout, disabled: before.disabled };
  if (draft.kind === "local") {
    const env = draft.env === old.env ? before.env : fromLines(draft.env, "=", "NAME=value");
    if (draft.command === old.command) return { ...kept, env };
    const [command, ...args] = splitWords(draft.command);
    return { ...kept, command, args, env };
  }
  const auth = { ...before.auth, CLIENT_ID: draft.clientId.trim(), CLIENT_SECRET: draft.clientSecret.trim() };
  const headers = fromLines(draft.headers, ":", "Name: value");
  return { ...kept, url: draft.url.trim(), headers, auth: Object.values(auth).some(Boolean) ? auth : undefined };
}
