import { Command } from "cmdk";
import { CircleAlert, CircleDot, MessageSquare, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import type { Chat } from "../../api";
import { deleteChat, openChat, useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { closeDialog, showError } from "../../state/overlays";
import { age } from "../../ui/format";
import { Picker } from "../../ui/Picker";
import { Spinner } from "../../ui/Status";

const maxListed = 200;
const searchDelayMs = 80;

/** Matches by title show at once, and those in what was said follow. */
function useMatches(list: Chat[], query: string): Chat[] {
  const checkout = useCheckout();
  const [found, setFound] = useState<{ query: string; chats: Chat[] }>();
  useEffect(() => {
    if (!query.trim()) return;
    const timer = setTimeout(
      () => checkout.api.searchChats(query).then((chats) => setFound({ query, chats }), showError),
      searchDelayMs,
    );
    return () => clearTimeout(timer);
  }, [query]);
  const hits = new Map(found?.query === query ? found.chats.map((chat) => [chat.id, chat.excerpt]) : []);
  return list
    .filter(({ id, title }) => hits.has(id) || title.toLowerCase().includes(query.trim().toLowerCase()))
    .map((chat) => ({ ...chat, excerpt: hits.get(chat.id) }));
}

function ChatLabel({ chat }: { chat: Chat }) {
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

export default function History() {
  const checkout = useCheckout();
  const list = useChats((chats) => chats.list);
  const [query, setQuery] = useState("");
  const matches = useMatches(list, query).slice(0, maxListed);
  const empty = list.length === 0 ? "This folder has no chats yet." : "No matching chats.";
  return (
    <Picker title="Search chats" query={query} empty={empty} onQuery={setQuery} onClose={closeDialog}>
      {matches.map((chat) => (
        <Command.Item
          key={chat.id}
          value={chat.id}
          className="list-row"
          onSelect={() => {
            closeDialog();
            openChat(checkout, chat.id);
          }}
        >
          <ChatLabel chat={chat} />
          {/* An option may hold no button. From the keyboard, the palette deletes a chat. */}
          <span className="icon-button" title={`Delete ${chat.title}`}>
            <Trash2
              className="delete-chat"
              onClick={(click) => {
                click.stopPropagation();
                deleteChat(checkout, chat).catch(showError);
              }}
            />
          </span>
        </Command.Item>
      ))}
    </Picker>
  );
}
