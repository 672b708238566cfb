// A suggestion in the editor's state. The text does not change until it is accepted.
import { closeCompletion, completionStatus, hasNextSnippetField } from "@codemirror/autocomplete";
import { isolateHistory } from "@codemirror/commands";
import { type EditorState, StateEffect, StateField, type Transaction, type TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { SuggestedEdit } from "../../../api";
import { inlineField } from "../inline/field";

export interface Offer {
  from: number;
  to: number;
  insert: string;
  /** For dismissing a repeat. */
  id?: number;
  /** The suggestion lies in another file. The range is then the cursor. */
  elsewhere?: SuggestedEdit;
  /** Set when Tab led here, so that Tab keeps accepting even in a line's indentation. */
  chained?: boolean;
}

export const setOffer = StateEffect.define<Offer | undefined>();

export function present(view: EditorView, offer: Offer, announcement: string) {
  // A repeat follows an edit that the user has finished, so there is nothing left to complete.
  if (offer.id) closeCompletion(view);
  view.dispatch({ effects: [setOffer.of(offer), EditorView.announce.of(announcement)] });
}

/** What is left of an offer after an edit: its rest if the user typed along with it, or deleted what it replaces. */
function afterEdit(offer: Offer, edit: Transaction): Offer | undefined {
  if (offer.elsewhere || edit.isUserEvent("input.type.compose")) return undefined;
  let inside = true;
  edit.changes.iterChangedRanges((from, to) => {
    inside &&= from >= offer.from && to <= offer.to;
  });
  const [from, to] = [edit.changes.mapPos(offer.from, -1), edit.changes.mapPos(offer.to, 1)];
  if (!inside || edit.newDoc.sliceString(from, to) === offer.insert) return undefined;
  if (edit.isUserEvent("delete")) return { ...offer, from, to };
  const { head } = edit.newSelection.main;
  const typed = edit.newDoc.sliceString(from, head);
  if (!edit.isUserEvent("input") || !typed || head > to || !offer.insert.startsWith(typed)) return undefined;
  return { ...offer, from: head, to, insert: offer.insert.slice(typed.length) };
}

export const offerField = StateField.define<Offer | undefined>({
  create: () => undefined,
  update(offer, transaction) {
    for (const effect of transaction.effects) if (effect.is(setOffer)) return effect.value;
    if (!offer) return offer;
    if (transaction.docChanged) return afterEdit(offer, transaction);
    if (transaction.newSelection.eq(transaction.startState.selection)) return offer;
    // A repeated edit stays on offer until the user reaches it. Other suggestions applied only to the previous position.
    return offer.id && !offer.elsewhere ? { ...offer, chained: false } : undefined;
  },
});

export const cursorOf = (state: EditorState) => state.selection.main.head;

/** Whether the offer is in sight of the cursor, so that Tab need not jump first. */
export function isHere(state: EditorState, { from, to, elsewhere }: Offer): boolean {
  const cursor = cursorOf(state);
  return !elsewhere && state.doc.lineAt(from).from <= cursor && cursor <= state.doc.lineAt(to).to;
}

function inIndentation(state: EditorState): boolean {
  return !state.sliceDoc(state.doc.lineAt(cursorOf(state)).from, cursorOf(state)).trim();
}

/** The offer, unless Tab is needed for something else. */
export function shownOffer(state: EditorState): Offer | undefined {
  const offer = state.field(offerField, false);
  const { main, ranges } = state.selection;
  if (!offer || !main.empty || ranges.length > 1 || state.readOnly) return undefined;
  if (completionStatus(state) === "active" || hasNextSnippetField(state) || state.field(inlineField, false))
    return undefined;
  const atCursor = !offer.elsewhere && offer.from === main.head;
  return atCursor || offer.chained || !inIndentation(state) ? offer : undefined;
}

/** Tab indents, rather than accept a suggestion that starts with more indentation. That then counts as typing along. */
export function yieldsToIndent(state: EditorState, offer: Offer): boolean {
  return !offer.chained && inIndentation(state) && /^[ \t]/.test(offer.insert);
}

const accepted = { userEvent: "input.suggestion", annotations: isolateHistory.of("full"), scrollIntoView: true };

export function acceptance({ from, to, insert }: Offer): TransactionSpec {
  const selection = { anchor: from + insert.length };
  return { ...accepted, changes: { from, to, insert }, selection, effects: setOffer.of(undefined) };
}

/** Takes the next word of text that is only added, at the cursor. */
export function wordAcceptance(state: EditorState, offer: Offer): TransactionSpec | undefined {
  const { from, to, insert } = offer;
  const kept = state.sliceDoc(from, to);
  if (offer.elsewhere || from !== cursorOf(state) || /[\p{L}\p{N}]/u.test(kept) || !insert.includes(kept)) return;
  const word = /^\s*(?:[\p{L}\p{M}\p{N}_$]+|\S)?/u.exec(insert)?.[0] ?? "";
  // A bracket that the editor has closed is stepped over.
  const end = kept && word.endsWith(kept) ? to : from;
  return word
    ? { ...accepted, changes: { from, to: end, insert: word }, selection: { anchor: from + word.length } }
    : undefined;
}
