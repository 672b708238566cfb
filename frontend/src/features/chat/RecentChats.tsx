import { CircleAlert, CircleDot, MessageSquare } from "lucide-react";
import type { Chat } from "../../api";
import { openChat, useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { age } from "../../ui/format";
import { Spinner } from "../../ui/Status";

const maxRecent = 6;

export function ChatLabel({ chat }: { chat: Chat }) {
  let icon = <MessageSquare className="dim" />;
  if (chat.failed) icon = <CircleAlert className="removed" aria-label="Failed" />;
  if (chat.running) icon = <Spinner />;
  if (chat.waiting) icon = <CircleDot className="accent" aria-label="Waiting for you" />;
  return (
    <>
      {icon}
      <span className="grow clip">
        {chat.title}
        {chat.excerpt && <span className="excerpt clip dim">{chat.excerpt}</span>}
      </span>
      {!chat.running && <span className="dim">{age(chat.updated_ms)}</span>}
    </>
  );
}

export function RecentChats() {
  const checkout = useCheckout();
  const { list, active } = useChats();
  if (list.length === 0) return null;
  return (
    <section aria-label="Chats">
      <h3 className="list-heading">Chats</h3>
      {list
        .filter((chat, n) => n < maxRecent || chat.running)
        .map((chat) => (
          <button
            key={chat.id}
            type="button"
            className={`list-row ${chat.id === active ? "" : "dim"}`}
            title={chat.title}
            onClick={() => openChat(checkout, chat.id)}
          >
            <ChatLabel chat={chat} />
          </button>
        ))}
    </section>
  );
}
