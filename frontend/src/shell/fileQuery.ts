/** Splits `name:line:column`. What a compiler prints after the place is dropped. */
export function parseFileQuery(query: string): { name: string; line?: number; column?: number } {
  const [, name = "", line, column] = /^(.*?)(?::(\d+)(?::(\d+))?(?:[:\s].*)?|:+)?$/.exec(query.trim()) ?? [];
  return { name, line: Number(line) || undefined, column: Number(column) || undefined };
}
