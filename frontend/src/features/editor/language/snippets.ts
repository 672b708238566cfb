import { splitPath } from "../../../ui/format";

/** Turns a snippet of the Language Server Protocol into one of CodeMirror's, which has no nesting or choices. */
export function toTemplate(snippet: string, variables = new Map<string, string>()): string {
  const part = /\\([\\$}])|\$(\w+)|\$\{(\w+)(?:\|((?:\\.|[^|])*)\|\}|(\})|:)|[\s\S]/gy;
  /** The placeholders that have begun and not ended. */
  const open: { name: string; text: string }[] = [];
  let template = "";
  const addText = (text: string) => {
    const inner = open.at(-1);
    if (inner) inner.text += text;
    else template += text === "{" && /[#$]$/.test(template) ? "\\{" : text;
  };
  const addField = (name: string, text: string) => {
    if (open.length > 0 || !/^\d+$/.test(name)) return void [...(variables.get(name) ?? text)].forEach(addText);
    const shown = text.replace(/[{}]/g, "").replace(/\s*\n\s*/g, " ");
    template += `\${${name}${shown ? `:${shown}` : ""}}`;
  };
  for (const [whole, escaped, bare, braced, choices, empty] of snippet.matchAll(part)) {
    const name = bare ?? braced;
    const ended = whole === "}" ? open.pop() : undefined;
    if (ended) addField(ended.name, ended.text);
    else if (!name) addText(escaped ?? whole);
    else if (bare || empty || choices !== undefined) addField(name, choices?.split(",")[0] ?? "");
    else open.push({ name, text: "" });
  }
  // The last stop is the end. An empty field, as in a call, goes without it, so that Tab is free for suggestions there.
  const needsEnd = /\$\{\d+:/.test(template) ? !/\$\{0[:}]/.test(template) : !/\$\{\d/.test(template);
  return needsEnd ? `${template}\${0}` : template;
}

/** The values of the variables that a snippet may name. */
export function variablesFor(path: string, now = new Date()): Map<string, string> {
  const name = splitPath(path)[1];
  const padded = (number: number) => `${number}`.padStart(2, "0");
  return new Map([
    ["TM_FILENAME", name],
    ["TM_FILENAME_BASE", name.replace(/(.)\.[^.]*$/, "$1")],
    ["RELATIVE_FILEPATH", path],
    ["CURRENT_YEAR", `${now.getFullYear()}`],
    ["CURRENT_MONTH", padded(now.getMonth() + 1)],
    ["CURRENT_DATE", padded(now.getDate())],
  ]);
}
