// An inline edit in the editor's state. The text does not change until the proposal is accepted.
import { type EditorState, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { InlineRound } from "../../../api";
import { wordMarks } from "../../review/marks";
import { lineChanges, mergeLines } from "../changes";
import { otherLines, ownLines } from "../diffMarks";

export interface Inline {
  /** Whole lines, without the last one's ending. */
  from: number;
  to: number;
  path: string;
  /** The element in the text that holds the prompt. */
  host: HTMLElement;
  /** The last round's proposal is the one shown. */
  rounds: InlineRound[];
  /** The lines as they were when the rounds were asked for. */
  original?: string;
  /** Set while a model writes. */
  call?: { id: number; reply: string; note?: string };
  error?: string;
}

export const setInline = StateEffect.define<Inline | undefined>();

class Host extends WidgetType {
  constructor(readonly host: HTMLElement) {
    super();
  }

  override eq({ host }: Host) {
    return host === this.host;
  }

  toDOM() {
    return this.host;
  }
}

/**
 * The lines that accepting would produce: the last proposal, merged with any later edits to them.
 * Undefined if both changed the same lines.
 */
export function proposalOf(state: EditorState): string | undefined {
  const inline = state.field(inlineField);
  const proposal = inline?.rounds.at(-1)?.proposal;
  if (!inline || proposal === undefined) return undefined;
  const { from, to, original = "" } = inline;
  const now = state.sliceDoc(from, to);
  if (now === original || now === proposal) return proposal;
  return mergeLines(original.split("\n"), now.split("\n"), proposal ? proposal.split("\n") : [])?.join("\n");
}

/** The code of a reply that is still arriving. */
function codeSoFar(reply: string): string[] {
  const lines = reply.trimEnd().split("\n");
  const code = lines.slice(lines.findIndex((line) => line.startsWith("```")) + 1);
  return /^`*$/.test(code.at(-1) ?? "") ? code.slice(0, -1) : code;
}

function decorate(state: EditorState): DecorationSet {
  const inline = state.field(inlineField);
  if (!inline) return Decoration.none;
  const { doc } = state;
  const { from, to, host, call, path } = inline;
  const [start, end] = [doc.lineAt(from).number - 1, doc.lineAt(to).number];
  const ranges: Range<Decoration>[] = [
    Decoration.widget({ widget: new Host(host), block: true, side: -2 }).range(from),
  ];
  const proposal = proposalOf(state);
  if (call || proposal === undefined) {
    ranges.push(...ownLines(doc, start, end, "target"));
    if (call) ranges.push(otherLines(doc, end, { side: "added", lines: codeSoFar(call.reply) }));
    return Decoration.set(ranges, true);
  }
  const texts = {
    hint: path,
    before: doc.sliceString(from, to).split("\n"),
    after: proposal ? proposal.split("\n") : [],
  };
  for (const change of lineChanges(texts.before, texts.after)) {
    const marks = wordMarks(texts, change);
    const [first, past] = [start + change.old_start, start + change.old_start + change.old_count];
    const lines = texts.after.slice(change.new_start, change.new_start + change.new_count);
    ranges.push(...ownLines(doc, first, past, "removed", marks.before));
    if (lines.length > 0) ranges.push(otherLines(doc, past, { side: "added", lines, marks: marks.after, path }));
  }
  return Decoration.set(ranges, true);
}

export const inlineField = StateField.define<Inline | undefined>({
  create: () => undefined,
  update(inline, { effects, changes, newDoc }) {
    for (const effect of effects) if (effect.is(setInline)) return effect.value;
    if (!inline || changes.empty) return inline;
    const from = newDoc.lineAt(changes.mapPos(inline.from, 1)).from;
    return { ...inline, from, to: newDoc.lineAt(Math.max(from, changes.mapPos(inline.to, -1))).to };
  },
});

export const inlineDecorations = EditorView.decorations.compute([inlineField], decorate);
