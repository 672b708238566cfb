import type { EditorView } from "@codemirror/view";
import type { CodeSymbol } from "../../../api";
import { checkoutOf } from "../owner";
import { askAbout } from "./mirror";

/** The symbols of an editor's text. It asks again if that changes meanwhile. */
export async function outlineOf(view: EditorView): Promise<CodeSymbol[]> {
  return (await askAbout(view, (path) => checkoutOf(view).api.languageOutline(path))) ?? outlineOf(view);
}
