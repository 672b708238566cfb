// Loaded on demand, with each language's parser after it.
import { LanguageDescription, type LanguageSupport } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";
import { splitPath } from "./format";

export interface Span {
  text: string;
  className: string;
}

export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.tagName, tags.heading, tags.meta], class: "tok-keyword" },
  { tag: [tags.string, tags.regexp, tags.url, tags.monospace], class: "tok-string" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.escape], class: "tok-number" },
  {
    tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.attributeName],
    class: "tok-function",
  },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.standard(tags.variableName)], class: "tok-function" },
  { tag: [tags.typeName, tags.className, tags.namespace], class: "tok-type" },
  { tag: tags.comment, class: "tok-comment" },
  { tag: tags.inserted, class: "tok-added" },
  { tag: tags.deleted, class: "tok-removed" },
]);

/** The language for a file's path, or for a name such as "python" or "py". */
export function loadLanguage(hint: string): Promise<LanguageSupport> | undefined {
  const found =
    LanguageDescription.matchFilename(languages, splitPath(hint)[1]) ??
    LanguageDescription.matchLanguageName(languages, hint, false) ??
    LanguageDescription.matchFilename(languages, `file.${hint}`);
  return found?.load();
}

const maxLength = 2_000_000;
const sliceMs = 6;
const sliceLength = 2000;
let sliceEnd = 0;
let pause: Promise<void> | undefined;

/** All highlighting shares one time slice, and then yields so that the window can draw. */
async function awaitTurn() {
  while (performance.now() > sliceEnd) {
    pause ??= new Promise((resume) =>
      setTimeout(() => {
        pause = undefined;
        sliceEnd = performance.now() + sliceMs;
        resume();
      }),
    );
    await pause;
  }
}

/** Colours text line by line, in slices so that the window stays live. Unknown languages give nothing. */
export async function highlightLines(text: string, hint: string): Promise<Span[][] | undefined> {
  const support = text.length <= maxLength ? await loadLanguage(hint) : undefined;
  if (!support) return undefined;
  const parse = support.language.parser.startParse(text);
  let tree = null;
  while (!tree) {
    await awaitTurn();
    while (!tree && performance.now() <= sliceEnd) tree = parse.advance();
  }
  const lines: Span[][] = [[]];
  const put = (piece: string, className: string) => lines.at(-1)?.push({ text: piece, className });
  for (let from = 0; from < text.length; ) {
    await awaitTurn();
    const to = text.indexOf("\n", from + sliceLength) + 1 || text.length;
    highlightCode(text, tree, highlighter, put, () => lines.push([]), from, to);
    from = to;
  }
  return lines;
}
