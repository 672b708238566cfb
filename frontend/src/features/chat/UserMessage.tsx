import { Pencil, Undo2 } from "lucide-react";
import { createElement, useEffect, useState } from "react";
import type { Item, RestorePlan, Upload } from "../../api";
import { useCheckout } from "../../state/checkout";
import { restore } from "../../state/decisions";
import { withoutUploads } from "../../state/drafts";
import { showError } from "../../state/overlays";
import { perCheckout } from "../../state/stores";
import { editorState } from "../../state/tabs";
import { Button } from "../../ui/Button";
import { focusAtEnd } from "../../ui/focus";
import { lazyPopup } from "../../ui/lazy";
import { scrollable } from "../../ui/scrollable";
import { ForkButton } from "../worktrees/ForkButton";
import { CommentLine } from "./CommentLine";
import { Attachments } from "./input/Attachments";
import { MessageInput } from "./input/MessageInput";
import { usePasteAndDrop } from "./input/usePasteAndDrop";

const RestoreDialog = lazyPopup(() => import("./RestoreDialog"));

/** The edits in progress, which are kept when the user switches chats. */
const edits = perCheckout(() => new Map<string, { text: string; uploads: Upload[] }>());

export function UserMessage({ chat, item, idle }: { chat: string; item: Item; idle: boolean }) {
  const checkout = useCheckout();
  const { turn, text = "", comments, attached } = item;
  const name = `${chat} ${turn} ${text}`;
  const [edit, setEdit] = useState(edits(checkout.project).get(name)?.text);
  const [uploads, setUploads] = useState(edits(checkout.project).get(name)?.uploads ?? []);
  useEffect(() => {
    if (edit !== undefined) edits(checkout.project).set(name, { text: edit, uploads });
  }, [edit, uploads]);
  const pasteAndDrop = usePasteAndDrop((upload) => setUploads((now) => [...withoutUploads(now, [upload]), upload]));
  const [plan, setPlan] = useState<RestorePlan>();
  const editing = edit !== undefined;
  const preview = () => checkout.api.planRestore(chat, turn).then(setPlan, showError);

  function startEditing() {
    setEdit(text);
    setUploads(attached?.uploads ?? []);
  }

  function stopEditing() {
    edits(checkout.project).delete(name);
    setEdit(undefined);
  }

  function confirm(force: boolean) {
    setPlan(undefined);
    if (!editing) return restore(checkout, chat, turn, force);
    const message = { text: edit, comments, uploads, editor: editorState(checkout) };
    checkout.api.resend(chat, turn, message, force).then(stopEditing, showError);
  }

  return (
    <div className="user-message" {...(editing && pasteAndDrop.handlers)}>
      {editing ? (
        <MessageInput
          ref={focusAtEnd}
          aria-label="Edit the message"
          value={edit}
          onValue={setEdit}
          onEnter={preview}
          onEscape={stopEditing}
        />
      ) : (
        text && (
          <p ref={scrollable} className="selectable">
            {withQuotes(text)}
          </p>
        )
      )}
      {editing ? (
        <Attachments uploads={uploads} onRemove={(upload) => setUploads(withoutUploads(uploads, [upload]))} />
      ) : (
        <Attachments {...attached} />
      )}
      {comments?.map((comment) => (
        <CommentLine key={JSON.stringify(comment)} comment={comment} />
      ))}
      {editing ? (
        <div className="dialog-actions">
          <Button onClick={stopEditing}>Cancel</Button>
          <Button look="primary" disabled={!idle || pasteAndDrop.busy} onClick={preview}>
            Run from here
          </Button>
        </div>
      ) : (
        <div className="row message-actions">
          <Button look="quiet" disabled={!idle} onClick={preview}>
            <Undo2 /> Restore to here
          </Button>
          <Button look="quiet" disabled={!idle} onClick={startEditing}>
            <Pencil /> Edit
          </Button>
          <ForkButton chat={chat} turn={turn} message={{ text, comments, uploads: attached?.uploads }} />
        </div>
      )}
      {plan && (
        <RestoreDialog
          plan={plan}
          resending={editing}
          onConfirm={confirm}
          onReplan={preview}
          onClose={() => setPlan(undefined)}
        />
      )}
    </div>
  );
}

/** Formats fenced blocks, such as terminal output, as code. The rest stays as typed. */
function withQuotes(text = "") {
  // Each block gives two parts: its fence and its lines.
  const parts = text.split(/^(`{3,})\w*\n(.*?)\n\1$\n?/ms);
  return parts.map((part, n) => [part, null, createElement("code", { key: n }, part)][n % 3]);
}
