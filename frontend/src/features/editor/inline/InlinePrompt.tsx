import "./inline.css";
import { WandSparkles, X } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { Button, IconButton } from "../../../ui/Button";
import { isShortcut } from "../../../ui/keys";
import { Notice, Spinner } from "../../../ui/Status";
import { TextArea } from "../../../ui/TextArea";
import type { Buffer } from "../buffer";
import { useEditorState } from "../useBuffer";
import { type Inline, inlineField, proposalOf } from "./field";
import { acceptInlineEdit, backOut, rejectInlineEdit, stopInlineEdit, submitInlineEdit } from "./session";

export function InlinePrompt({ buffer }: { buffer: Buffer }) {
  const inline = useEditorState(buffer, (state) => state.field(inlineField));
  return inline && createPortal(<Prompt buffer={buffer} inline={inline} />, inline.host);
}

/** Keyed by the prompt's host element, so that typed text survives a switch of tab. */
const drafts = new WeakMap<HTMLElement, { round?: object; text: string }>();

function Prompt({ buffer, inline }: { buffer: Buffer; inline: Inline }) {
  const { view } = buffer;
  const { call, error, rounds, from, to, host } = inline;
  const area = useRef<HTMLTextAreaElement>(null);
  const last = rounds.at(-1);
  const [typed, setTyped] = useState(drafts.get(host));
  const draft = typed && typed.round === last ? typed.text : "";
  function setDraft(text: string) {
    drafts.set(host, { round: last, text });
    setTyped(drafts.get(host));
  }
  useLayoutEffect(() => view.requestMeasure());
  useEffect(() => {
    if (view.hasFocus) area.current?.focus();
  }, [view]);

  const proposal = proposalOf(view.state);
  const outdated = last !== undefined && proposal === undefined;
  function submit() {
    if (!draft.trim() && !outdated) return acceptInlineEdit(view);
    area.current?.focus();
    return submitInlineEdit(view, buffer.path, draft.trim());
  }

  const unchanged = proposal === view.state.sliceDoc(from, to);
  return (
    <form
      className="inline-prompt"
      aria-label="Inline edit"
      aria-busy={call !== undefined}
      onKeyDown={({ nativeEvent: press }) => {
        const done = press.key === "Escape" ? backOut(view) : isShortcut(press, "Mod+Enter") && acceptInlineEdit(view);
        if (done) press.preventDefault();
      }}
    >
      <div className="inline-ask">
        {call ? <Spinner /> : <WandSparkles className="accent" />}
        <TextArea
          ref={area}
          className="grow"
          aria-label="What to change"
          placeholder={
            last
              ? "Add a follow-up, or accept the edit"
              : from === to
                ? "Describe the code to write"
                : "Describe the change"
          }
          readOnly={call !== undefined}
          value={draft}
          onValue={setDraft}
          onEnter={submit}
        />
        <IconButton icon={X} label="Close inline edit" onClick={() => rejectInlineEdit(view)} />
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      {outdated && !call && <Notice>The same lines have changed since you asked. Ask again to keep both edits.</Notice>}
      <div className="row">
        <span className="grow clip dim" role="status">
          {call ? (call.note ?? "Writing…") : unchanged ? "The model made no changes." : last?.instruction}
        </span>
        {call ? (
          <Button aria-label="Stop writing" shortcut="Esc" onClick={() => stopInlineEdit(view)}>
            Stop
          </Button>
        ) : last && !draft.trim() ? (
          <>
            <Button aria-label="Reject the edit" shortcut="Esc" onClick={() => rejectInlineEdit(view)}>
              Reject
            </Button>
            {outdated ? (
              <Button look="primary" shortcut="Enter" onClick={submit}>
                Ask again
              </Button>
            ) : (
              <Button aria-label="Accept the edit" look="primary" shortcut="Mod+Enter" onClick={submit}>
                Accept
              </Button>
            )}
          </>
        ) : (
          <Button look="primary" shortcut="Enter" disabled={!draft.trim()} onClick={submit}>
            {last ? "Refine" : "Edit"}
          </Button>
        )}
      </div>
    </form>
  );
}
