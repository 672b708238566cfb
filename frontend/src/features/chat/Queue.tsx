import { ArrowUp, CornerDownRight, Pencil, X } from "lucide-react";
import type { Queued } from "../../api";
import { activeChat, useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { restoreDraft } from "../../state/compose";
import { focusOn } from "../../state/layout";
import { showError } from "../../state/overlays";
import { useSteering } from "../../state/steering";
import { IconButton } from "../../ui/Button";

/** The messages that were sent during a turn, and that the agent has not yet read. */
export function Queue({ chat }: { chat: string }) {
  const queue = useSteering((steering) => steering.queue);
  const running = useChats((chats) => activeChat(chats)?.running ?? false);
  if (queue.length === 0) return null;
  return (
    <section className="queue" aria-label="Queued messages">
      <p className="dim">{running ? "Queued for the agent’s next step" : "Not sent yet"}</p>
      {queue.map((queued) => (
        <Waiting key={queued.id} chat={chat} queued={queued} running={running} />
      ))}
    </section>
  );
}

function Waiting({ chat, queued, running }: { chat: string; queued: Queued; running: boolean }) {
  const checkout = useCheckout();
  const { id, message, problem } = queued;
  // It leaves the queue first, so that the agent cannot read it while it is being edited.
  async function edit() {
    await checkout.api.unqueue(chat, id);
    restoreDraft(checkout, chat, message);
    focusOn("composer");
  }
  return (
    <div>
      <div className="row">
        <CornerDownRight className="dim" />
        <span className="grow clip" title={message.text}>
          {message.text || "A message with no text"}
        </span>
        {!running && (
          <IconButton
            icon={ArrowUp}
            label="Send now"
            onClick={() => checkout.api.sendQueued(chat, id).catch(showError)}
          />
        )}
        <IconButton icon={Pencil} label="Edit the queued message" onClick={() => edit().catch(showError)} />
        <IconButton
          icon={X}
          label="Remove the queued message"
          onClick={() => checkout.api.unqueue(chat, id).catch(showError)}
        />
      </div>
      {problem && <p className="removed selectable">Not sent: {problem}</p>}
    </div>
  );
}
