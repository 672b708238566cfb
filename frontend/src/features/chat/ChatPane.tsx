import { useCheckout } from "../../state/checkout";
import "./chat.css";
import "./composer.css";
import "./flow.css";
import { ArrowLeft, History as HistoryIcon, Plus } from "lucide-react";
import { activeChat, newChat, openChat, stopTurn, useChats } from "../../state/chats";
import { useFocusRequest } from "../../state/layout";
import { openDialog, showError, useOverlays } from "../../state/overlays";
import { useWorktreeOf } from "../../state/worktrees";
import { Button, IconButton } from "../../ui/Button";
import { lazy } from "../../ui/lazy";
import { PlaceMenu } from "../worktrees/PlaceMenu";
import { ChatMenu, RenameDialog } from "./ChatMenu";
import { Composer } from "./Composer";
import { ContextMeter } from "./ContextMeter";
import { Transcript } from "./Transcript";

const WorktreeBar = lazy(() => import("../worktrees/WorktreeBar"), null);

export function ChatPane() {
  const checkout = useCheckout();
  const id = useChats((chats) => chats.active);
  const chat = useChats(activeChat);
  const subagent = useChats((chats) => chats.subagent);
  const renaming = useOverlays((overlays) => overlays.dialog === "rename");
  const worktree = useWorktreeOf(id);
  const running = chat?.running ?? false;
  if (subagent && chat) {
    return (
      <>
        <div className="bar chat-bar">
          <IconButton autoFocus icon={ArrowLeft} label="Back to the chat" onClick={() => openChat(checkout, id)} />
          <h2 className="grow clip">{subagent.title}</h2>
          <span className="pill">subagent</span>
          {running && <Button onClick={() => stopTurn(checkout)}>Stop all</Button>}
        </div>
        <BackToWrite chat={id} />
        <Transcript
          key={`${checkout.serial} ${subagent.id}`}
          chat={subagent.id}
          running={chat.subagents?.includes(subagent.id) ?? false}
        />
      </>
    );
  }
  return (
    <>
      <div className="bar chat-bar">
        <h2 className="grow clip" title={chat?.title}>
          {chat?.title ?? "New chat"}
        </h2>
        <ContextMeter running={running} />
        {chat && <ChatMenu chat={chat} />}
        <IconButton icon={HistoryIcon} label="History" onClick={() => openDialog("history")} />
        <IconButton icon={Plus} label="New chat" shortcut="Mod+N" onClick={() => newChat(checkout).catch(showError)} />
      </div>
      <Transcript key={`${checkout.serial} ${id}`} chat={id} running={running} />
      {worktree && <WorktreeBar key={worktree.name} worktree={worktree} />}
      <Composer chat={id} running={running}>
        {!chat && !worktree && <PlaceMenu chat={id} />}
      </Composer>
      {renaming && chat && <RenameDialog chat={chat} />}
    </>
  );
}

/** A subagent accepts no messages, so a request to focus the message box reopens the parent chat. */
function BackToWrite({ chat }: { chat: string }) {
  const checkout = useCheckout();
  useFocusRequest("composer", () => openChat(checkout, chat));
  return null;
}
