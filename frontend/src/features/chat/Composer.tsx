import { ArrowUp, Paperclip, Square, X } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { explain } from "../../api";
import { useChatModel } from "../../state/chatModel";
import { sendDraft, stopTurn } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { commentsOf, hasText, removeComment } from "../../state/comments";
import { addUploads, removeUploads, setDraft, useDrafts } from "../../state/drafts";
import { useGuard } from "../../state/guard";
import { useFocusRequest } from "../../state/layout";
import { openDialog } from "../../state/overlays";
import { onSettingsFixed } from "../../state/settings";
import { Button, IconButton } from "../../ui/Button";
import { narrowBelow } from "../../ui/narrow";
import { Notice } from "../../ui/Status";
import { ApprovalMenu } from "../approvals/ApprovalMenu";
import { AgentStatus } from "../hosted/AgentStatus";
import { ModelButton } from "../models/ModelButton";
import { mayTakePlace } from "../worktrees/PlaceMenu";
import { CommentLine } from "./CommentLine";
import { Attachments } from "./input/Attachments";
import { MessageInput } from "./input/MessageInput";
import { usePasteAndDrop } from "./input/usePasteAndDrop";
import { ModeMenu } from "./ModeMenu";
import { Queue } from "./Queue";

const markNarrow = narrowBelow(350);

export function Composer({ chat, running, children }: { chat: string; running: boolean; children?: ReactNode }) {
  const checkout = useCheckout();
  const area = useRef<HTMLTextAreaElement>(null);
  const text = useDrafts((drafts) => drafts.texts[chat] ?? "");
  const comments = useDrafts((drafts) => commentsOf(checkout, chat, drafts)).filter(hasText);
  const uploads = useDrafts((drafts) => drafts.uploads[chat]);
  const pasteAndDrop = usePasteAndDrop((upload) => addUploads(checkout, chat, [upload]));
  const chooser = useRef<HTMLInputElement>(null);
  const model = useChatModel(({ models }) => models?.choice.agent ?? models?.chain?.[0]?.model ?? "");
  const [sending, setSending] = useState(false);
  const [failure, setFailure] = useState<{ text: string; model: string; chat: string }>();
  useEffect(() => onSettingsFixed(() => setFailure(undefined)), []);
  const trusted = useGuard(({ trust }) => trust?.trusted);
  useEffect(() => {
    if (trusted) setFailure(undefined);
  }, [trusted]);
  const hasDraft = text.trim() !== "" || comments.length > 0 || uploads !== undefined;
  const failed = failure?.model === model && failure.chat === chat;
  const canSend = hasDraft && !sending && !pasteAndDrop.busy;
  useFocusRequest("composer", () => {
    area.current?.focus();
    area.current?.setSelectionRange(text.length, text.length);
  });

  async function send() {
    if (!canSend) return;
    setSending(true);
    setFailure(undefined);
    if (await mayTakePlace(checkout, chat))
      await sendDraft(checkout, chat).catch((error) =>
        setFailure({ text: `${explain(error)} Your message is kept below.`, model, chat }),
      );
    setSending(false);
  }

  return (
    <div className="composer" {...pasteAndDrop.handlers}>
      {children}
      <Queue chat={chat} />
      <AgentStatus chat={chat} running={running} writing={hasDraft} failed={failed} />
      {failed && (
        <Notice tone="error">
          {failure.text}{" "}
          {!model && (
            <button type="button" className="file-link accent" onClick={() => openDialog("settings")}>
              Connect a model
            </button>
          )}
        </Notice>
      )}
      {comments.length > 0 && (
        <div className="composer-comments">
          {comments.map((comment, n) => (
            <CommentLine key={n} comment={comment}>
              <IconButton icon={X} label="Remove the comment" onClick={() => removeComment(checkout, chat, comment)} />
            </CommentLine>
          ))}
        </div>
      )}
      <Attachments uploads={uploads} onRemove={(upload) => removeUploads(checkout, chat, [upload])} />
      <MessageInput
        ref={area}
        rows={2}
        aria-label="Message"
        placeholder={
          running ? "Add to the task while the agent works" : "Ask for a change; @ for files, / for commands"
        }
        value={text}
        onValue={(value) => setDraft(checkout, chat, value)}
        onEnter={send}
      />
      <div ref={markNarrow} className="row composer-actions">
        <ModeMenu chat={chat} />
        <ApprovalMenu />
        <ModelButton chat={chat} />
        <span className="grow" />
        <input
          ref={chooser}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            pasteAndDrop.take([...(target.files ?? [])]);
            target.value = "";
          }}
        />
        <IconButton icon={Paperclip} label="Attach files" onClick={() => chooser.current?.click()} />
        {running &&
          (hasDraft ? (
            <IconButton icon={Square} label="Stop" onClick={() => stopTurn(checkout)} />
          ) : (
            <Button className="send" aria-label="Stop" onClick={() => stopTurn(checkout)}>
              <Square /> <span className="when-wide">Stop</span>
            </Button>
          ))}
        {(!running || hasDraft) && (
          <Button
            look={canSend ? "primary" : undefined}
            className="send"
            aria-label="Send"
            disabled={!canSend}
            onClick={() => {
              area.current?.focus();
              send();
            }}
          >
            <ArrowUp /> <span className="when-wide">Send</span>
          </Button>
        )}
      </div>
    </div>
  );
}
