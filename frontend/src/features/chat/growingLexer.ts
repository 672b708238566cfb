import { lexer, type Token } from "marked";

/** More text can join the last block to those just before it, as with an item of a list after a blank line. */
const unsettled = 3;

/** Returns a lexer that, for text that has only grown since its last call, reads only the last blocks again. */
export function growingLexer(): (text: string) => Token[] {
  let settled: Token[] = [];
  let settledText = "";
  return (text) => {
    const resumes = settled.length > 0 && text.startsWith(settledText);
    const rest = lexer(resumes ? text.slice(settledText.length) : text);
    // A link's definition reaches every block.
    if (Object.keys(rest.links).length > 0) {
      settled = [];
      return resumes ? lexer(text) : rest;
    }
    const tokens = resumes ? [...settled, ...rest] : rest;
    // Only after a blank line is a block read the same without the one before it.
    const lastBlank = tokens.slice(0, -unsettled).findLastIndex(({ type }) => type === "space");
    settled = tokens.slice(0, lastBlank + 1);
    settledText = settled.map(({ raw }) => raw).join("");
    return tokens;
  };
}
