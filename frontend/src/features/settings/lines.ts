// Names with their values as the lines of a field, and back.

export function toLines(pairs: Record<string, string> | undefined, between: string): string {
  return Object.entries(pairs ?? {})
    .map((pair) => pair.join(between))
    .join("\n");
}

export function fromLines(text: string, between: string, example: string): Record<string, string> {
  const lines = text.split("\n").filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line) => {
      const at = line.indexOf(between);
      if (at < 1) throw new Error(`write “${line.trim()}” as ${example}`);
      return [line.slice(0, at).trim(), line.slice(at + 1).trim()];
    }),
  );
}
