// What a browser draws outside its page, and so leaves out of the frames.
import { type FormEvent, useEffect, useRef, useState } from "react";
import type { PreviewDialog, PreviewInput, PreviewList } from "../../api";
import { Button } from "../../ui/Button";
import { type MenuItem, OpenMenu } from "../../ui/Menu";
import type { Size } from "./useStream";

interface DialogProps {
  dialog: PreviewDialog;
  /** Absent while it is a subagent's to answer. */
  send?: (input: PreviewInput) => void;
}

/** It covers only the page, so that a page that opens dialogs endlessly cannot block the window. */
export function PageDialog({ dialog: { kind, message, answer }, send }: DialogProps) {
  const [text, setText] = useState(answer);
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    const before = document.activeElement;
    if (!(before instanceof HTMLElement && before.matches(".preview-keys"))) return;
    form.current?.querySelector<HTMLElement>("input, .primary")?.focus();
    return () => void (document.activeElement === document.body && before.focus());
  }, []);
  const accept = (submit: FormEvent) => {
    submit.preventDefault();
    send?.({ kind: "accept", text });
  };
  const dismiss = () => send?.({ kind: "dismiss" });
  return (
    <div className="preview-cover dimmed">
      <form
        ref={form}
        className="preview-dialog"
        aria-label="The page's dialog"
        onSubmit={accept}
        onKeyDown={({ key }) => key === "Escape" && dismiss()}
      >
        <h3>The page says</h3>
        <p className="selectable">
          {kind === "beforeunload" ? "Leave this page? Your changes may not be saved." : message}
        </p>
        {send && kind === "prompt" && (
          <input className="input" aria-label="Answer" value={text} onChange={({ target }) => setText(target.value)} />
        )}
        {send && (
          <div className="row">
            {kind !== "alert" && <Button onClick={dismiss}>Cancel</Button>}
            <Button look="primary" type="submit">
              OK
            </Button>
          </div>
        )}
      </form>
    </div>
  );
}

interface ListProps {
  list: PreviewList;
  page: Size;
  /** Where the page is in the window. */
  frame: DOMRect;
  owner: HTMLElement | null;
  send: (input: PreviewInput) => void;
}

export function PageList({ list: { box, options = [] }, page, frame, owner, send }: ListProps) {
  const scale = frame.width / page.width;
  const at = new DOMRect(frame.x + box.x * scale, frame.y + box.y * scale, box.width * scale, box.height * scale);
  const groups: MenuItem[][] = [];
  for (const [n, { index, label, group, selected = false }] of options.entries()) {
    if (n === 0 || group !== options[n - 1]?.group) groups.push([]);
    groups.at(-1)?.push({ label, meaning: group, checked: selected, run: () => send({ kind: "choose", index }) });
  }
  const close = () => send({ kind: "choose", index: -1 });
  return <OpenMenu menu={{ label: "Options", groups }} opening={{ at, byKey: true, owner }} onClose={close} />;
}
