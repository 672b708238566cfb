import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  completeAnyWord,
  insertCompletionText,
  pickedCompletion,
  snippet,
} from "@codemirror/autocomplete";
import { Prec, type TransactionSpec } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import type { Completion as Item } from "../../../api";
import type { Checkout } from "../../../state/checkout";
import { showError } from "../../../state/overlays";
import { perCheckout } from "../../../state/stores";
import { checkoutOf } from "../owner";
import { drawDocs } from "./docs";
import { canAsk, filePath, mirror } from "./mirror";
import { positionAt, spanOf, toSpecs } from "./positions";
import { toTemplate, variablesFor } from "./snippets";

const name = /[\p{L}\p{N}_$]*/u;
const member = /\.[\p{L}\p{N}_$]*/u;
const wholeName = /^[\p{L}\p{N}_$]*$/u;

async function suggest(context: CompletionContext): Promise<CompletionResult | null> {
  const { view, state, pos, explicit } = context;
  const words = () => (explicit ? completeAnyWord(context) : null);
  if (!canAsk(view) || state.readOnly) return words();
  const typed = context.matchBefore(name) ?? { from: pos, text: "" };
  if (!explicit && (/^\d/.test(typed.text) || context.matchBefore(/\s/))) return null;
  const [checkout, path] = [checkoutOf(view), state.facet(filePath)];
  try {
    await view.plugin(mirror)?.flush();
    const { items, incomplete } = await checkout.api.languageComplete(path, positionAt(state.doc, pos), explicit);
    if (!items) return words();
    const toOption = (item: Item, rank: number) => {
      const { from, to } = item.range ? spanOf(state.doc, item.range) : { from: typed.from, to: pos };
      return option(checkout, path, item, rank, { before: typed.from - from, after: Math.max(0, to - pos) });
    };
    return {
      from: typed.from,
      options: items.map(toOption),
      validFor: incomplete ? undefined : wholeName,
      getMatch: ({ label, displayLabel }, matched = []) => (displayLabel?.startsWith(label) ? matched : []),
    };
  } catch {
    return words(); // the status bar says what is wrong with the server
  }
}

const reportedProblems = perCheckout(() => new Set<string>());

/** The user's and the project's own snippets, which need no server. */
async function suggestSnippets(context: CompletionContext): Promise<CompletionResult | null> {
  const { state, explicit } = context;
  const typed = context.matchBefore(name);
  if (!typed || !(explicit || typed.text) || state.readOnly || context.matchBefore(member)) return null;
  const [checkout, path] = [checkoutOf(context), state.facet(filePath)];
  const { items = [], problems = [] } = await checkout.api.languageSnippets(path);
  const told = reportedProblems(checkout);
  for (const problem of problems) {
    if (!told.has(problem)) showError(`Some snippets cannot be used. ${problem}`);
    told.add(problem);
  }
  const options = items.map((item, rank) => option(checkout, path, item, rank + 1, { before: 0, after: 0 }));
  return { from: typed.from, options, validFor: wholeName };
}

/** How far an item reaches beyond the typed word. */
interface Reach {
  before: number;
  after: number;
}

function option(checkout: Checkout, path: string, item: Item, rank: number, reach: Reach): Completion {
  let resolving: Promise<Item> | undefined;
  let known = item;
  const resolve = () => {
    resolving ??= item.token ? checkout.api.languageResolve(path, item.token).catch(() => item) : Promise.resolve(item);
    return resolving.then(
      (full) =>
        (known = {
          ...item,
          docs: full.docs || item.docs,
          also: item.also ?? full.also,
          detail: full.detail || item.detail,
        }),
    );
  };
  return {
    label: item.filter,
    displayLabel: item.label,
    detail: item.detail,
    type: item.kind,
    sortText: String(rank).padStart(4, "0"),
    boost: rank === 0 ? 1 : 0,
    info: async () => {
      const { docs, detail } = await resolve();
      const text = [detail !== item.detail && `\`\`\`\`\n${detail}\n\`\`\`\``, docs].filter(Boolean).join("\n\n");
      return text ? drawDocs(text) : null;
    },
    apply: (view, picked, wordStart, cursor) => {
      const from = Math.max(0, wordStart - reach.before);
      const above = view.state.doc.slice(0, from);
      insert(view, known, picked, from, Math.min(view.state.doc.length, cursor + reach.after));
      if (known.also || !item.token) return;
      // An import may arrive only now. It can still be applied if the text above the word is unchanged.
      resolve().then(({ also = [] }) => {
        const changes = toSpecs(view.state.doc, also).filter(({ to }) => to <= from);
        if (changes.length > 0 && view.state.doc.slice(0, from).eq(above))
          view.dispatch({ changes, userEvent: "input.complete" });
      });
    },
  };
}

/** The item and its further changes are one step, so that one undo reverts both. */
function insert(view: EditorView, item: Item, picked: Completion, from: number, to: number) {
  const { state } = view;
  const dispatch = ({ changes, selection, effects }: TransactionSpec) =>
    view.dispatch(
      {
        changes,
        selection,
        effects,
        scrollIntoView: true,
        userEvent: "input.complete",
        annotations: pickedCompletion.of(picked),
      },
      { changes: toSpecs(state.doc, item.also ?? []) },
    );
  if (item.snippet)
    snippet(toTemplate(item.text, variablesFor(state.facet(filePath))))({ state, dispatch }, picked, from, to);
  else dispatch(insertCompletionText(state, item.text, from, to));
}

export const completion = [
  autocompletion({ override: [suggest, suggestSnippets] }),
  Prec.high(keymap.of([{ key: "Tab", run: acceptCompletion }])),
];
