import "./language.css";
import { linter } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { completion } from "./completion";
import { hover } from "./hover";
import { filePath, mirror } from "./mirror";
import { clickToDefinition } from "./navigation";
import { sharedUndo } from "./sharedUndo";
import { signatureHelp } from "./signature";

/** What the language server adds to the editor of a file. */
export function languageSupport(path: string): Extension {
  return [filePath.of(path), mirror, linter(null), hover, completion, clickToDefinition, signatureHelp, sharedUndo];
}
