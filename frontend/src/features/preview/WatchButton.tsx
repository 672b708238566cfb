import { Eye } from "lucide-react";
import { useCheckout } from "../../state/checkout";
import { handBack, usePreview, watchAgent } from "../../state/preview";
import { Button } from "../../ui/Button";

/** The row of a browser subagent's card that leads to its browser. */
export function WatchButton({ chat, title, running }: { chat: string; title: string; running: boolean }) {
  const checkout = useCheckout();
  const held = usePreview(({ agent, hold }) => agent?.chat === chat && hold !== undefined);
  return (
    <div className="card-body row">
      <Button look="quiet" onClick={() => watchAgent(checkout, chat, title)}>
        <Eye /> {running && !held ? "Watch" : "Show browser"}
      </Button>
      {held && <Button onClick={() => handBack(checkout)}>Hand back</Button>}
    </div>
  );
}
