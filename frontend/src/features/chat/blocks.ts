import type { Item } from "../../api";
import { count } from "../../ui/format";

/** What the transcript draws: an item, or a run of reads and searches folded into one line. */
export type Block = Item | Item[];

const lookingTools = new Set(["Read", "Grep", "Glob", "SemanticSearch"]);

function onlyLooks({ tool }: Item): boolean {
  const looks = tool && (lookingTools.has(tool.name) || (tool.name === "Symbol" && tool.view.kind === "search"));
  return looks === true && tool.status !== "waiting" && tool.status !== "denied";
}

export function toBlocks(items: Item[]): Block[] {
  const blocks: Block[] = [];
  for (const item of items) {
    const last = blocks.at(-1);
    if (!onlyLooks(item)) blocks.push(item);
    else if (Array.isArray(last)) last.push(item);
    else blocks.push([item]);
  }
  return blocks;
}

/** Such as "2 files, 1 search". */
export function summarise(run: Item[]): string {
  const reads = run.filter(({ tool }) => tool?.name === "Read");
  const files = new Set(reads.map(({ tool, id }) => tool?.view.subject ?? id)).size;
  const searches = run.length - reads.length;
  return [files && count(files, "file"), searches && count(searches, "search", "searches")].filter(Boolean).join(", ");
}
