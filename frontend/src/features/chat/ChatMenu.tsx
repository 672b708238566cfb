import { Ellipsis } from "lucide-react";
import { useState } from "react";
import type { Chat } from "../../api";
import { deleteChat, exportChat } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { closeDialog, openDialog, showError } from "../../state/overlays";
import { Button, IconButton } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { useDropMenu } from "../../ui/Menu";

export function ChatMenu({ chat }: { chat: Chat }) {
  const checkout = useCheckout();
  const label = "More chat actions";
  const items = [
    { label: "Rename", run: () => openDialog("rename") },
    { label: "Export as Markdown", run: () => exportChat(checkout).catch(showError) },
    { label: "Delete", run: () => deleteChat(checkout, chat).catch(showError) },
  ];
  const [button, menu] = useDropMenu({ label, groups: [items], align: "end" });
  return (
    <>
      <IconButton icon={Ellipsis} label={label} {...button} />
      {menu}
    </>
  );
}

export function RenameDialog({ chat }: { chat: Chat }) {
  const checkout = useCheckout();
  const [name, setName] = useState(chat.title);
  return (
    <Dialog title="Rename the chat" onClose={closeDialog}>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          checkout.api.renameChat(chat.id, name).then(closeDialog, showError);
        }}
      >
        <input
          data-autofocus
          className="input grow"
          aria-label="Name"
          value={name}
          onFocus={(event) => event.target.select()}
          onChange={(change) => setName(change.target.value)}
        />
        <Button type="submit" look="primary" disabled={!name.trim()}>
          Rename
        </Button>
      </form>
    </Dialog>
  );
}
