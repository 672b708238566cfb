// Marks an edit that spans files in each editor's history, so that undoing it in one reaches them all.
import { invertedEffects, isolateHistory, redo, undo } from "@codemirror/commands";
import { type ChangeSpec, StateEffect, type Text, type Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

export interface Step {
  /** Called when an editor, which had some text, has undone or redone its part. */
  crossed(undone: boolean, view: EditorView, before: Text): void;
}

const crossing = StateEffect.define<{ step: Step; undone: boolean }>();
const crossings = ({ effects }: Transaction) => effects.flatMap((effect) => (effect.is(crossing) ? effect.value : []));

export const sharedUndo = [
  invertedEffects.of((change) => crossings(change).map(({ step, undone }) => crossing.of({ step, undone: !undone }))),
  EditorView.updateListener.of(({ transactions, view }) => {
    for (const change of transactions)
      for (const { step, undone } of crossings(change)) step.crossed(undone, view, change.startState.doc);
  }),
];

export function dispatchPart(view: EditorView, changes: ChangeSpec, step: Step, undone: boolean) {
  view.dispatch({ changes, effects: crossing.of({ step, undone }), annotations: isolateHistory.of("full") });
}

/** Undoes or redoes a step by the editor's own history, if it comes next there. */
export function crossInHistory(view: EditorView, step: Step, undone: boolean): boolean {
  const next: Transaction[] = [];
  for (const move of [undo, redo]) move({ state: view.state, dispatch: (change) => next.push(change) });
  const found = next.find((change) => crossings(change).some((mark) => mark.step === step && mark.undone === undone));
  if (found) view.dispatch(found);
  return found !== undefined;
}
