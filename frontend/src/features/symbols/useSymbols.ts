import { useEffect, useState } from "react";
import { type CodeSymbol, explain } from "../../api";
import { type Checkout, useCheckout } from "../../state/checkout";
import { focusOn } from "../../state/layout";
import { openAt } from "../../state/tabs";
import { activeEditor } from "../editor/active";

export function goToSymbol(checkout: Checkout, { path, at }: CodeSymbol) {
  openAt(checkout, path, at.line, at.column);
  focusOn("editor");
}

/** The symbols of the file on screen for "@", and those of the workspace for "#" and a part of a name. */
export async function findSymbols(checkout: Checkout, question: string): Promise<CodeSymbol[]> {
  if (question === "#") return [];
  if (question !== "@") return checkout.api.languageSymbols(question.slice(1));
  const view = activeEditor()?.view;
  if (!view) throw new Error("open a source file first, or type # for the symbols of the workspace");
  return (await import("../editor/language/outline")).outlineOf(view);
}

interface Found {
  question?: string;
  symbols: CodeSymbol[];
  /** What to say when there is none to show. */
  empty: string;
}

export function useSymbols(question: string | undefined): Found {
  const checkout = useCheckout();
  const [found, setFound] = useState<Found>();
  useEffect(() => {
    if (question === undefined) return;
    let current = true;
    const empty = question === "#" ? "Type part of a symbol name." : "No matching symbols.";
    findSymbols(checkout, question).then(
      (symbols) => current && setFound({ question, symbols, empty }),
      (error) => current && setFound({ question, symbols: [], empty: explain(error) }),
    );
    return () => {
      current = false;
    };
  }, [question]);
  if (found && found.question === question) return found;
  return { symbols: found && found.question?.[0] === question?.[0] ? found.symbols : [], empty: "Loading…" };
}
