import { Command } from "cmdk";
import { useEffect, useState } from "react";
import { explain, type GitChatChanges } from "../../api";
import { useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { closeDialog } from "../../state/overlays";
import { count } from "../../ui/format";
import { Picker } from "../../ui/Picker";
import { stageChat } from "./actions";

export default function StageChat() {
  const checkout = useCheckout();
  const chats = useChats(({ list }) => list);
  const [query, setQuery] = useState("");
  const [changes, setChanges] = useState<GitChatChanges[] | string>("Loading…");
  useEffect(() => {
    checkout.api.gitChatChanges().then(setChanges, (error) => setChanges(explain(error)));
  }, []);

  const all = typeof changes === "string" ? [] : changes;
  const titled = all.map((own) => ({
    ...own,
    title: chats.find(({ id }) => id === own.chat)?.title ?? "A deleted chat",
  }));
  const none = all.length > 0 ? "No matching chats." : "No chat has unstaged changes that can be staged separately.";
  return (
    <Picker
      title="Stage the changes of a chat"
      query={query}
      empty={typeof changes === "string" ? changes : none}
      onQuery={setQuery}
      onClose={closeDialog}
    >
      {titled
        .filter(({ title }) => title.toLowerCase().includes(query.toLowerCase()))
        .map(({ chat, title, files = [] }) => (
          <Command.Item
            key={chat}
            value={chat}
            className="list-row"
            onSelect={() => {
              closeDialog();
              stageChat(checkout, chat, files);
            }}
          >
            <span className="grow clip">{title}</span>
            <span className="dim">{count(files.length, "file")}</span>
          </Command.Item>
        ))}
    </Picker>
  );
}
