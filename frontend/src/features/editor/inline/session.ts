// Starting, refining and ending an inline edit.
import { isolateHistory } from "@codemirror/commands";
import { EditorView, keymap } from "@codemirror/view";
import { explain } from "../../../api";
import { useChats } from "../../../state/chats";
import { showError } from "../../../state/overlays";
import { edits } from "../changes";
import { element } from "../diffMarks";
import { positionAt } from "../language/positions";
import { openText } from "../openText";
import { checkoutOf } from "../owner";
import { type Inline, inlineDecorations, inlineField, proposalOf, setInline } from "./field";

let lastId = Date.now();

function amend(view: EditorView, change: Partial<Inline>) {
  const inline = view.state.field(inlineField);
  if (inline) view.dispatch({ effects: setInline.of({ ...inline, ...change }) });
}

/** Opens the prompt on the selected lines, or the cursor's. One that is in use only gets the focus. */
export function startInlineEdit(view: EditorView, path: string) {
  const { doc, selection, readOnly } = view.state;
  if (readOnly) throw new Error("this file is read-only");
  const open = view.state.field(inlineField);
  const from = doc.lineAt(selection.main.from).from;
  const to = doc.lineAt(Math.max(selection.main.from, selection.main.to - 1)).to;
  const host = open?.host ?? element("div", "inline-host");
  const inline = open?.call || open?.rounds.length ? open : { from, to, path, host, rounds: [] };
  view.dispatch({
    selection: { anchor: inline.from },
    effects: [setInline.of(inline), EditorView.scrollIntoView(inline.from, { yMargin: 100 })],
  });
  view.requestMeasure({ read: () => undefined, write: () => host.querySelector("textarea")?.focus() });
}

export async function submitInlineEdit(view: EditorView, path: string, typed: string) {
  const inline = view.state.field(inlineField);
  if (!inline || inline.call) return;
  const { from, to } = inline;
  const { doc } = view.state;
  const lines = doc.sliceString(from, to);
  // A revision of an earlier proposal would revert what has changed since, so the model then starts again.
  const [rounds, outdated] = lines === inline.original ? [inline.rounds, []] : [[], inline.rounds];
  const instruction = [...outdated.map((round) => round.instruction), typed].join("\n").trim();
  const id = ++lastId;
  const whileCurrent = (change: Partial<Inline>) =>
    view.state.field(inlineField)?.call?.id === id && amend(view, change);
  let reply = "";
  let drawing = false;
  const unfollow = [
    checkoutOf(view).onEvent("inline_edit_delta", ({ item_id, text = "" }) => {
      if (item_id !== id) return;
      reply += text;
      if (drawing) return;
      drawing = true;
      requestAnimationFrame(() => {
        drawing = false;
        whileCurrent({ call: { id, reply } });
      });
    }),
    checkoutOf(view).onEvent("inline_edit_retried", ({ item_id, text }) => {
      if (item_id !== id) return;
      reply = "";
      whileCurrent({ call: { id, reply, note: text } });
    }),
  ];
  amend(view, { call: { id, reply }, error: undefined });
  try {
    const text = view.state.facet(openText);
    text?.send();
    await text?.flush();
    const chat = useChats.get(checkoutOf(view)).active;
    const edit = { id, chat, path, instruction, earlier: rounds, before: "", lines: "", after: "" };
    if (view.state.doc !== doc) throw new Error("the text changed during the request; try again");
    const range = { start: positionAt(doc, from), end: positionAt(doc, to) };
    const proposal = await checkoutOf(view).api.inlineEditAt(edit, text?.revision ?? 0, range);
    whileCurrent({ call: undefined, original: lines, rounds: [...rounds, { instruction, proposal }] });
  } catch (error) {
    whileCurrent({ call: undefined, error: explain(error) });
  }
  for (const stop of unfollow) stop();
}

/** The instruction stays in the prompt, and any earlier proposal stays visible. */
export function stopInlineEdit(view: EditorView): boolean {
  const call = view.state.field(inlineField)?.call;
  if (!call) return false;
  amend(view, { call: undefined });
  checkoutOf(view).api.stopInlineEdit(call.id).catch(showError);
  return true;
}

export function rejectInlineEdit(view: EditorView): boolean {
  if (!view.state.field(inlineField)) return false;
  stopInlineEdit(view);
  view.dispatch({ effects: setInline.of(undefined) });
  view.focus();
  return true;
}

export function acceptInlineEdit(view: EditorView): boolean {
  const { doc, readOnly } = view.state;
  const inline = view.state.field(inlineField);
  const proposal = proposalOf(view.state);
  if (!inline || inline.call || proposal === undefined || readOnly) return false;
  const { from, to } = inline;
  const changes = proposal
    ? edits(doc.sliceString(from, to), proposal, from)
    : { from, to: Math.min(to + 1, doc.length) };
  view.dispatch({ changes, effects: setInline.of(undefined), annotations: isolateHistory.of("full") });
  view.focus();
  return true;
}

/** Stops the model if it is writing, and otherwise leaves. */
export const backOut = (view: EditorView) => stopInlineEdit(view) || rejectInlineEdit(view);

export const inlineEditing = [
  inlineField,
  inlineDecorations,
  keymap.of([
    { key: "Mod-Enter", run: acceptInlineEdit },
    { key: "Escape", run: backOut },
  ]),
];
