import { ArrowDown, CircleAlert, MessageSquare, Plug } from "lucide-react";
import { Fragment, memo, useDeferredValue, useEffect, useMemo } from "react";
import type { Item } from "../../api";
import { useChatModel } from "../../state/chatModel";
import { useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { openDialog, openSettings, showError } from "../../state/overlays";
import { useSettings } from "../../state/settings";
import { transcriptOf, useStream, useTranscript } from "../../state/transcript";
import { InlineBoundary } from "../../ui/Boundary";
import { Button, IconButton } from "../../ui/Button";
import { lazy } from "../../ui/lazy";
import { Empty, Loading, Notice, Spinner } from "../../ui/Status";
import { SignIn } from "../hosted/SignIn";
import { type Block, toBlocks } from "./blocks";
import { Explored } from "./Explored";
import { Markdown } from "./Markdown";
import { Reasoning } from "./Reasoning";
import { ToolCard } from "./ToolCard";
import { TurnFooter } from "./TurnFooter";
import { UserMessage } from "./UserMessage";
import { useFollowEnd } from "./useFollowEnd";
import { Working } from "./Working";

const PlanCard = lazy(() => import("./PlanCard"), null);

interface Props {
  chat: string;
  running: boolean;
}

export function Transcript({ chat, running }: Props) {
  const checkout = useCheckout();
  const { items, error } = useTranscript();
  if (error) {
    return (
      <Empty icon={CircleAlert} title="Cannot load this chat" hint={error}>
        <Button onClick={() => transcriptOf(checkout, chat).open()}>Try again</Button>
      </Empty>
    );
  }
  if (!items) return <Loading />;
  return items.length === 0 ? <EmptyChat /> : <Items chat={chat} running={running} items={items} />;
}

function EmptyChat() {
  const hasModel = useSettings((settings) => settings.model !== "");
  const hosted = useChatModel(({ models }) => models?.hosted?.title);
  if (hosted) {
    const hint = `You accept or reject each hunk that ${hosted} changes. Its commands follow its own sandbox, not Bottega's.`;
    return <Empty icon={MessageSquare} title={`Ask ${hosted} for a change`} hint={hint} />;
  }
  if (hasModel) {
    const hint = "The agent reads, edits and runs commands until it is done. You then accept or reject each hunk.";
    return <Empty icon={MessageSquare} title="Ask for a change" hint={hint} />;
  }
  return (
    <Empty
      icon={Plug}
      title="No model is connected"
      hint="Use a hosted or local model, or an agent such as Claude Code or Codex."
    >
      <Button look="primary" onClick={() => openDialog("settings")}>
        Connect a model
      </Button>
      <Button title="Such as Claude Code or Codex" onClick={() => openSettings("agents")}>
        Use another agent
      </Button>
    </Empty>
  );
}

const leastBlockHeight = 30;

const headOf = (block: Block) => (Array.isArray(block) ? block[0] : block);

function Items({ chat, running, items }: Props & { items: Item[] }) {
  const checkout = useCheckout();
  const all = useMemo(() => toBlocks(items), [items]);
  // The first frame draws only what can be in view.
  const blocks = useDeferredValue(true, false) ? all : all.slice(-Math.ceil(innerHeight / leastBlockHeight));
  const firstID = (blocks[0] && headOf(blocks[0])?.id) ?? 1;
  const { scroller, atEnd, toEnd } = useFollowEnd(firstID);
  // A subagent cannot be sent messages here, and its cost shows in its parent.
  const isSubagent = useChats((chats) => chats.subagent?.id === chat);
  // Deferred, so that updating every message's buttons does not delay the frame in which a turn starts.
  const idle = useDeferredValue(!running);
  const last = items.at(-1);
  const turn = last?.turn;
  useEffect(() => {
    if (turn) toEnd();
  }, [turn, toEnd]);
  useEffect(() => {
    // A message that is being edited has to stay.
    if (running && atEnd && !scroller.current?.querySelector("textarea"))
      transcriptOf(checkout, chat).dropEarlier(items);
  }, [chat, items, running, atEnd, scroller]);
  const toolIsActive = items.some(({ tool }) => tool && ["streaming", "waiting", "running"].includes(tool.status));
  return (
    <div className="pane transcript-frame">
      <div ref={scroller} className="transcript">
        <div role="log" aria-label="Messages" aria-busy={running}>
          {firstID > 1 && (
            <Button look="quiet" onClick={() => transcriptOf(checkout, chat).loadEarlier()}>
              Show earlier messages
            </Button>
          )}
          {blocks.map((block, n) => {
            const item = headOf(block);
            const next = blocks[n + 1];
            const endsTurn = next ? headOf(next)?.turn !== item?.turn : !running;
            return (
              <Fragment key={item?.id}>
                <InlineBoundary what="This card">
                  {Array.isArray(block) ? (
                    <Explored run={block} />
                  ) : (
                    <ItemView
                      chat={chat}
                      item={block}
                      idle={idle}
                      endsChat={block === last && !running && !isSubagent}
                      isSubagent={isSubagent}
                    />
                  )}
                </InlineBoundary>
                {endsTurn && item && !isSubagent && <TurnFooter turn={item.turn} />}
              </Fragment>
            );
          })}
          {running && !toolIsActive && (
            <div className="row dim">
              <Spinner /> <Working key={last?.id} retryAt={last?.retry_at_ms} />
            </div>
          )}
        </div>
      </div>
      {!atEnd && <IconButton className="to-end" icon={ArrowDown} label="Go to the latest message" onClick={toEnd} />}
    </div>
  );
}

interface ItemProps {
  chat: string;
  item: Item;
  idle: boolean;
  endsChat: boolean;
  isSubagent: boolean;
}

const ItemView = memo(function ItemView({ chat, item, idle, endsChat, isSubagent }: ItemProps) {
  const checkout = useCheckout();
  switch (item.kind) {
    case "user":
      if (isSubagent)
        return (
          <div className="user-message task">
            <p className="selectable">{item.text}</p>
          </div>
        );
      return <UserMessage chat={chat} item={item} idle={idle} />;
    case "assistant":
    case "reasoning":
      return item.plan ? <PlanCard chat={chat} item={item} idle={idle} endsChat={endsChat} /> : <Reply item={item} />;
    case "tool":
      return item.tool && <ToolCard chat={chat} id={item.id} call={item.tool} />;
    case "notice":
      return <Notice>{item.text}</Notice>;
    case "error":
      return (
        <div className={`card ${item.paused ? "paused" : "failure"}`}>
          <Notice tone={item.paused ? "info" : "error"}>{item.text}</Notice>
          {endsChat && (
            <div className="dialog-actions">
              {item.sign_in ? <SignIn chat={chat} /> : <SettingsButton />}
              <Button look="primary" onClick={() => checkout.api.resume(chat).catch(showError)}>
                {item.paused ? "Continue" : "Try again"}
              </Button>
            </div>
          )}
        </div>
      );
  }
});

function SettingsButton() {
  const page = useChatModel(({ models }) => (models?.hosted ? "agents" : "models"));
  return <Button onClick={() => openSettings(page)}>Settings</Button>;
}

const Reply = memo(function Reply({ item }: { item: Item }) {
  const text = useStream((stream) => (stream.item === item.id ? stream.text : item.text));
  if (!text) return null;
  return item.kind === "reasoning" ? <Reasoning text={text} /> : <Markdown text={text} />;
});
