// One open file: its editor, which lives as long as its tab, and what is known of the disk.
import { isolateHistory } from "@codemirror/commands";
import { Compartment, type StateEffect, Text, Transaction } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { createStore } from "zustand";
import type { Document } from "../../api";
import type { Checkout } from "../../state/checkout";
import { markUnsaved, useTabs } from "../../state/tabs";
import { loadLanguage } from "../../ui/syntax";
import { edits } from "./changes";
import { languageSupport } from "./language";
import { OpenText, openText } from "./openText";
import { owner } from "./owner";
import { basics, editingAids, gutters, isTooHeavy, styled } from "./setup";

export interface Status {
  /** The file as it was when the text last came from it or went to it. */
  document: Document;
  /** The file as it is now, when that conflicts with the unsaved text. */
  conflict?: Document;
  missing?: boolean;
  /** Why the file cannot be read now. */
  problem?: string;
  /** The text gets no colours and no language server. */
  plain?: boolean;
  /** The bar shown over the text. Each request for it creates a new object. */
  bar?: { kind: "find" | "replace" | "line" };
}

const textOf = (content: string) => Text.of(content.split("\n"));
const [style, gutter, features, syntax] = [new Compartment(), new Compartment(), new Compartment(), new Compartment()];

export class Buffer {
  readonly view: EditorView;
  readonly status;
  /** The text of status.document. */
  base: Text;
  /** Where it was scrolled to when it was last on screen. */
  place?: StateEffect<unknown>;
  closed = false;
  readonly shared: OpenText;
  private readonly listeners = new Set<(update: ViewUpdate) => void>();
  private queue: Promise<unknown> = Promise.resolve();
  /** The path whose language is set up, or "" for none. */
  private language = "";

  constructor(
    readonly checkout: Checkout,
    public path: string,
    document: Document,
    restored?: string,
  ) {
    this.status = createStore<Status>(() => ({ document }));
    this.base = textOf(document.kind === "image" ? "" : document.content);
    const doc = restored === undefined ? this.base : textOf(restored);
    this.shared = new OpenText(this, doc, restored !== undefined);
    this.view = new EditorView({
      doc,
      extensions: [
        [gutter, features, style, syntax].map((part) => part.of([])),
        owner.of(checkout),
        openText.of(this.shared),
        basics,
        EditorView.updateListener.of((update) => this.updated(update)),
      ],
    });
    this.configure();
    if (!this.dirty) this.noteChange();
  }

  get dirty(): boolean {
    return !this.view.state.doc.eq(this.base);
  }

  /** Follows every update of the editor. */
  readonly subscribe = (listener: (update: ViewUpdate) => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Reading, merging and saving must not overlap. */
  inOrder<T>(step: () => Promise<T>): Promise<T> {
    const result = this.queue.then(step);
    this.queue = result.catch(() => undefined);
    return result;
  }

  configure() {
    const { path } = this;
    const { document } = this.status.getState();
    const plain = document.kind !== "text" || isTooHeavy(this.view.state.doc);
    const effects = [
      gutter.reconfigure(gutters(document)),
      style.reconfigure(styled(path, document, useTabs.get(this.checkout).wrap)),
    ];
    const language = plain ? "" : path;
    if (language !== this.language) {
      this.language = language;
      effects.push(features.reconfigure(plain ? [] : [editingAids, languageSupport(path)]), syntax.reconfigure([]));
      if (!plain) this.colour(path);
    }
    this.status.setState({ plain });
    this.view.dispatch({ effects });
  }

  private async colour(path: string) {
    // Colour is optional: text stays readable without it.
    const support = await loadLanguage(path)?.catch(() => undefined);
    if (support && !this.closed && this.language === path) this.view.dispatch({ effects: syntax.reconfigure(support) });
  }

  /**
   * Makes a state of the file the new base, and shows some text on top of it.
   * Undo skips changes that the user did not choose, because undoing them would silently revert the agent's work.
   */
  adopt(document: Document, text: string, chosen: boolean) {
    const image = document.kind === "image";
    this.base = textOf(image ? "" : document.content);
    this.status.setState({ document, conflict: undefined, missing: false, problem: undefined });
    this.view.dispatch({
      changes: edits(this.view.state.doc.toString(), image ? "" : text),
      annotations: chosen ? isolateHistory.of("full") : Transaction.addToHistory.of(false),
    });
    this.configure();
    this.noteChange();
  }

  /** Records that some text has been written. The editor may have changed since. */
  saved(document: Document, text: Text) {
    this.base = text;
    this.status.setState({ document, missing: false, problem: undefined });
    this.configure();
    this.noteChange();
  }

  close() {
    this.closed = true;
    this.shared.close();
    this.view.destroy();
  }

  private noteChange() {
    if (this.closed) return;
    this.shared.sendSoon();
    markUnsaved(this.checkout, this.path, this.dirty);
  }

  private updated(update: ViewUpdate) {
    this.shared.follow(update);
    if (update.docChanged) {
      this.place = this.place?.map(update.changes);
      this.noteChange();
      if (this.language && Math.abs(update.state.doc.length - update.startState.doc.length) > 10_000) this.configure();
    }
    for (const listener of this.listeners) listener(update);
  }
}
