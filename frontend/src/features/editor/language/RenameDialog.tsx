// It opens with the key, before the editor's own code has answered, so that no letter of the new name goes into the text.
import "./rename.css";
import { useRef, useState } from "react";
import { explain, type FileEdit } from "../../../api";
import { closeDialog } from "../../../state/overlays";
import { Button } from "../../../ui/Button";
import Dialog from "../../../ui/DialogFrame";
import { FileName } from "../../../ui/FileName";
import { count } from "../../../ui/format";
import { isShortcut } from "../../../ui/keys";
import { Notice, Spinner } from "../../../ui/Status";
import { scrollable } from "../../../ui/scrollable";
import { activeEditor } from "../active";
import { changedLines } from "./changedLines";

/** How many lines of a preview are drawn. Later files are listed by name only. */
const maxLines = 500;

function target() {
  const view = activeEditor()?.view;
  const word = view?.state.wordAt(view.state.selection.main.from);
  return view && word && { view, doc: view.state.doc, at: word.from, old: view.state.sliceDoc(word.from, word.to) };
}

export default function RenameDialog() {
  const [symbol] = useState(target);
  const [name, setName] = useState(symbol?.old ?? "");
  const [state, setState] = useState<{ busy?: boolean; edits?: FileEdit[]; error?: string }>({});
  /** Incremented when a pending answer becomes stale, after a new name or on closing. */
  const round = useRef(0);
  const field = useRef<HTMLInputElement>(null);
  if (!symbol) return null;
  const { view, doc, at, old } = symbol;
  const ready = name.trim() !== "" && name.trim() !== old && !state.busy;

  function close() {
    round.current++;
    closeDialog();
  }

  async function go(previews: boolean) {
    if (!ready) return;
    field.current?.focus(); // the button that was clicked is about to be disabled
    const mine = ++round.current;
    setState({ ...state, busy: true, error: undefined });
    try {
      const { applyEdits, renameEdits } = await import("./refactor");
      if (view.state.doc !== doc) throw new Error("the file has changed. Close this dialog and rename again");
      const edits = state.edits ?? (await renameEdits(view, at, name));
      if (mine !== round.current) return;
      if (edits.length === 0) throw new Error("the language server found nothing to rename here");
      if (previews) return setState({ edits });
      await applyEdits(view, `Rename ${old} to ${name.trim()}`, edits);
      if (mine === round.current) close();
    } catch (error) {
      if (mine === round.current) setState({ error: explain(error) });
    }
  }

  return (
    <Dialog title={`Rename ${old}`} wide onClose={close}>
      <form
        className="rename-symbol"
        onSubmit={(submit) => {
          submit.preventDefault();
          go(false);
        }}
        onKeyDown={(press) => {
          if (!isShortcut(press, "Mod+Enter")) return;
          press.preventDefault();
          go(true);
        }}
      >
        <input
          ref={field}
          data-autofocus
          className="input mono"
          aria-label="New name"
          spellCheck={false}
          onFocus={({ target }) => name === old && target.select()}
          value={name}
          onChange={({ target }) => {
            round.current++;
            setName(target.value);
            setState({});
          }}
        />
        {state.error && <Notice tone="error">{state.error}</Notice>}
        {state.edits && <Preview edits={state.edits} />}
        <div className="dialog-actions row">
          {state.busy && <Spinner />}
          <Button onClick={close}>Cancel</Button>
          {!state.edits && (
            <Button shortcut="Mod+Enter" disabled={!ready} onClick={() => go(true)}>
              Preview
            </Button>
          )}
          <Button type="submit" look="primary" shortcut="Enter" disabled={!ready}>
            Rename
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

function Preview({ edits }: { edits: FileEdit[] }) {
  const files = edits.map((edit) => ({ path: edit.path, lines: changedLines(edit) }));
  const total = files.reduce((sum, { lines }) => sum + lines.length, 0);
  let room = maxLines;
  return (
    <>
      <p className="dim" role="status">
        This changes {count(total, "line")} in {count(files.length, "file")}.
        {total > maxLines && ` The first ${maxLines} are shown.`}
      </p>
      <section ref={scrollable} className="rename-preview selectable" aria-label="Preview">
        {files.map(({ path, lines }) => {
          const shown = lines.slice(0, room);
          room -= shown.length;
          return (
            <div key={path}>
              <div className="row">
                <FileName path={path} />
              </div>
              {shown.map(({ number, pieces }) => (
                <div key={number} className="row">
                  <span className="dim mono rename-line">{number}</span>
                  <code className="clip">
                    {pieces.map(({ kept, removed, added }, n) => (
                      <span key={n}>
                        {kept}
                        {removed && <del>{removed}</del>}
                        {added && <ins>{added}</ins>}
                      </span>
                    ))}
                  </code>
                </div>
              ))}
            </div>
          );
        })}
      </section>
    </>
  );
}
