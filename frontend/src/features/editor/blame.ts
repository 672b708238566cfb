// A gutter that says which commit last changed each line.
import { type Range, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, GutterMarker, gutter } from "@codemirror/view";
import type { GitBlame, GitCommit } from "../../api";
import { showCommit } from "../../state/gitDiff";
import { lineChanges, linesOf } from "./changes";
import { checkoutOf } from "./owner";

class Label extends GutterMarker {
  constructor(
    private readonly commit: GitCommit | undefined,
    startsRun: boolean,
  ) {
    super();
    this.elementClass = startsRun ? "blame-line blame-start" : "blame-line";
  }

  override eq(other: Label) {
    return other.commit === this.commit && other.elementClass === this.elementClass;
  }

  override toDOM(view: EditorView) {
    const { commit } = this;
    const label = Object.assign(document.createElement("span"), { className: "clip", textContent: "Not committed" });
    if (commit) {
      const time = new Date(commit.time_ms);
      label.textContent = `${commit.author}: ${commit.message}`;
      label.dataset.date = time.toLocaleDateString();
      label.title = `${commit.message}\n${commit.author}, ${time.toLocaleString()}\nClick to show ${commit.id.slice(0, 7)}.`;
      label.classList.add("blame-commit");
      label.onclick = () => showCommit(checkoutOf(view), commit);
    }
    return label;
  }
}

/** The commit of each line of a text, given those of the committed lines. A changed line has none. */
export function commitsOfLines(lines: string[], committed: string[], { commits = [], lines: owners = [] }: GitBlame) {
  const all = committed.map((_, n): GitCommit | undefined => commits[owners[Math.min(n, owners.length - 1)] ?? -1]);
  for (const { old_start, old_count, new_count } of lineChanges(committed, lines).reverse())
    all.splice(old_start, old_count, ...Array<undefined>(new_count));
  return all;
}

const show = StateEffect.define<RangeSet<Label> | null>();

const labels = StateField.define<RangeSet<Label> | null>({
  create: () => null,
  update(shown, { effects, changes }) {
    const effect = effects.find((other) => other.is(show));
    return effect ? effect.value : (shown?.map(changes) ?? null);
  },
});

export const blameGutter = [
  labels,
  gutter({ class: "blame-gutter", markers: (view) => view.state.field(labels) ?? RangeSet.empty }),
];

/** Labels every line, since the start of a run may be out of sight. Without a blame it clears them. */
export function showBlame(view: EditorView, committed: string[], blame: GitBlame | undefined) {
  const { doc } = view.state;
  if (!blame && !view.state.field(labels, false)) return;
  const ranges: Range<Label>[] = [];
  if (blame) {
    commitsOfLines(linesOf(doc), committed, blame).forEach((commit, n, all) => {
      ranges.push(new Label(commit, n === 0 || commit !== all[n - 1]).range(doc.line(n + 1).from));
    });
  }
  view.dispatch({ effects: show.of(blame ? RangeSet.of(ranges) : null) });
}
