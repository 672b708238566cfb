// Reads a request's body, in any API, for display.

type Json = Record<string, unknown>;

export interface Entry {
  /** The role, or the kind of item. */
  label: string;
  /** What the model reads of it. */
  text: string;
  json: unknown;
}

const isObject = (value: unknown): value is Json => typeof value === "object" && value !== null;

export function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(textOf).filter(Boolean).join("\n");
  if (!isObject(value)) return "";
  if (value.image_url || value.type === "image") return "[image]";
  if (value.type === "tool_use") return `${value.name} ${JSON.stringify(value.input)}`;
  if (value.type === "thinking") return textOf(value.thinking);
  if (value.name) return `${value.name} ${textOf(value.arguments ?? value.input)}`;
  return textOf([value.text, value.content, value.output, value.summary, value.function, value.tool_calls]);
}

function entryOf(json: unknown): Entry {
  return {
    label: isObject(json) ? String(json.role ?? json.type ?? json.method ?? "answer") : "",
    text: textOf(json),
    json,
  };
}

/** Splits a body into its messages and the rest. */
export function splitRequest(body: unknown): { setup: Json; entries: Entry[] } {
  const { messages, input, prompt, ...setup } = isObject(body) ? body : ({} as Json);
  const list = messages ?? input ?? prompt;
  if (typeof list === "string") return { setup, entries: [{ label: "user", text: list, json: list }] };
  return { setup, entries: Array.isArray(list) ? list.map(entryOf) : [] };
}
