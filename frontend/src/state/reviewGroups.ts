// Sorts pending files into groups, and folds a command's bulk output.
import type { Chat, PendingFile, Scope, Source } from "../api";

export type Grouping = "none" | "chat" | "turn" | "command" | "folder";

/** A file as listed within a scope, in which its hunks are then shown and decided. */
export type ScopedFile = PendingFile & { scope?: Scope };

/** Some of the pending changes: those within a scope, or those in a folder. */
export interface Narrowing {
  label: string;
  scope?: Scope;
  folder?: string;
}

export interface Group extends Narrowing {
  key: string;
  files: ScopedFile[];
}

/** How many files one command must add for them to share a row. */
const minBulk = 20;

export const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

function describe(source: Source, grouping: Grouping, chats: Chat[]): Narrowing {
  const { chat, checkpoint, turn, command, text } = source;
  const title = chats.find(({ id }) => id === chat)?.title ?? "A deleted chat";
  if (grouping === "chat") return { label: title, scope: { chat } };
  if (grouping === "command")
    return command ? { label: text ?? "A command", scope: { command } } : { label: "Edits", scope: { edits: true } };
  // With no checkpoint, only the chat is known.
  return { label: `${turn ? `Turn ${turn}` : "An earlier turn"} of ${title}`, scope: { chat, checkpoint } };
}

/** A file that several sources changed is in the group of each. */
export function groupFiles(files: PendingFile[], grouping: Grouping, chats: Chat[]): Group[] {
  const groups = new Map<string, Group & { order: number }>();
  for (const file of files) {
    const folder = folderOf(file.path);
    const places: [Narrowing, number][] =
      grouping === "folder"
        ? [[{ label: folder || "Root folder", folder }, 0]]
        : (file.sources ?? []).map((source) => [describe(source, grouping, chats), source.checkpoint ?? 0]);
    for (const [place, order] of places) {
      const key = JSON.stringify(place.scope ?? place.folder);
      const group = groups.get(key) ?? { ...place, key, order, files: [] };
      if (group.files.at(-1)?.path !== file.path) group.files.push({ ...file, scope: place.scope });
      groups.set(key, group);
    }
  }
  return [...groups.values()].sort((a, b) => b.order - a.order);
}

/** Splits off the files that one command alone has added, where they are many. */
export function foldBulk(files: ScopedFile[]): { single: ScopedFile[]; bulk: Group[] } {
  const plain = ({ status, mixed, moved_from, sources }: PendingFile) =>
    status === "added" && !mixed && !moved_from && sources?.length === 1 && sources[0]?.command;
  const bulk = groupFiles(files.filter(plain), "command", []).filter((group) => group.files.length >= minBulk);
  const folded = new Set(bulk.flatMap((group) => group.files.map(({ path }) => path)));
  return { single: files.filter(({ path }) => !folded.has(path)), bulk };
}
