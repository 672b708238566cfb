/** Lines of a file that a reply names. */
export interface Place {
  path: string;
  start?: number;
  end?: number;
  column?: number;
}

const name = String.raw`(?:[A-Za-z]:(?=[\\/]))?[\p{L}\p{N}_@+./\\-]*[\p{L}_][\p{L}\p{N}]*`;
// total.ts:44, total.ts:44:3, total.ts:44-50 and total.ts#L44-L50
const lines = String.raw`(?::|#L)(\d+)(?:[-–]L?(\d+)|:(\d+))?`;
const whole = new RegExp(`^(.+?)(?:${lines})?$`, "u");
const inProse = new RegExp(`^[("']*(${name}${lines})[)"'.,;:!?]*$`, "u");

/** Reads a link's target or a span of code, which may have spaces in its path. */
export function placeOf(text: string): Place {
  const [, path = text, start, end, column] = whole.exec(text) ?? [];
  return {
    path,
    start: Number(start) || undefined,
    end: Number(end) || undefined,
    column: Number(column) || undefined,
  };
}

const maxWord = 300;

/** Splits prose at the words that look like path:line. Those are at the odd indexes of the result. */
export function splitAtPlaces(text: string): string[] {
  const parts: string[] = [];
  let from = 0;
  for (const { 0: word, index } of /(:|#L)\d/.test(text) ? text.matchAll(/\S+/g) : []) {
    const found = word.length <= maxWord && inProse.exec(word)?.[1];
    if (!found) continue;
    const at = index + word.indexOf(found);
    parts.push(text.slice(from, at), found);
    from = at + found.length;
  }
  return [...parts, text.slice(from)];
}
