import { useState } from "react";
import type { Item, ToolView } from "../../api";
import { activeChat, useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { showError } from "../../state/overlays";
import { useSteering } from "../../state/steering";
import { useTranscript } from "../../state/transcript";
import { Button } from "../../ui/Button";
import { revealHidden } from "../approvals/revealHidden";

/** A command is worth running again while it is in the last turn, and the agent has not run it since. */
export function isOutstanding(items: Item[], id: number): boolean {
  const at = items.findIndex((item) => item.id === id);
  const own = items[at];
  const repeats = ({ tool }: Item) => tool?.status === "done" && tool.view.subject === own?.tool?.view.subject;
  return !!own && own.turn === items.at(-1)?.turn && !items.slice(at + 1).some(repeats);
}

/** The click is the user's approval, so the whole command shows as it would in a request for one. */
export function RunAgain({ chat, id, view }: { chat: string; id: number; view: ToolView }) {
  const checkout = useCheckout();
  const [sent, setSent] = useState(false);
  const idle = useChats((chats) => chats.active === chat && !activeChat(chats)?.running);
  const mayRun = useSteering(({ mode }) => mode !== "ask" && mode !== "plan");
  const outstanding = useTranscript(({ items = [] }) => isOutstanding(items, id));
  if (!idle || !mayRun || !outstanding) return null;
  const run = () => {
    setSent(true);
    checkout.api
      .runAgain(chat, id)
      .catch(showError)
      .finally(() => setSent(false));
  };
  return (
    <div className="card-body run-again">
      <p className="dim">The sandbox may have blocked this command:</p>
      <pre className="selectable">{revealHidden(view.subject ?? "")}</pre>
      {view.dir && view.dir !== checkout.path && <p className="dim">in {revealHidden(view.dir)}</p>}
      <Button disabled={sent} onClick={run}>
        Run again {view.missing === "network" ? "with network access" : "outside the sandbox"}
      </Button>
    </div>
  );
}
