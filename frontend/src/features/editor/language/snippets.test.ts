// biome-ignore-all lint/suspicious/noTemplateCurlyInString: snippets are written so
import { snippet } from "@codemirror/autocomplete";
import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { toTemplate } from "./snippets";

/** The text that a snippet inserts, with the selection in brackets. */
function inserted(source: string): string {
  let state = EditorState.create();
  snippet(toTemplate(source))({ state, dispatch: (change) => (state = change.state) }, null, 0, 0);
  const { from, to } = state.selection.main;
  return `${state.sliceDoc(0, from)}[${state.sliceDoc(from, to)}]${state.sliceDoc(to)}`;
}

test.each([
  ["Println(${1:})", "Println([])"],
  ["total", "total[]"],
  ["add(${1:a}, ${2:b})$0", "add([a], b)"],
  ["$0 after ${1:first}", " after [first]"],
  ["Order{$0\\}", "Order{[]}"],
  ["f(${1:outer ${2:inner}})", "f([outer inner])"],
  ["${1|let,const|} x", "[let] x"],
  ["${TM_FILENAME:main}$UNKNOWN!$1", "main![]"],
  ["`\\${x\\}` #{y} $1", "`${x}` #{y} []"],
])("%s becomes %s", (source, wanted) => expect(inserted(source)).toBe(wanted));

test.each([
  ["add(${1:a}, ${2:b})", "add(${1:a}, ${2:b})${0}"],
  ["if ${1:ok} {$0\\}", "if ${1:ok} {${0}}"],
  ["Println(${1:})", "Println(${1})"],
])("%s has the stops of %s", (source, wanted) => expect(toTemplate(source)).toBe(wanted));
