// The bars around the page. Those that appear automatically go below it, so that the page does not shift.
import { Bot, CircleAlert, MessageSquarePlus, ShieldBan } from "lucide-react";
import type { PreviewState } from "../../api";
import { useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { addUploads, setDraft, useDrafts } from "../../state/drafts";
import { focusOn } from "../../state/layout";
import { showError } from "../../state/overlays";
import { handBack, openPreview, takeOver, usePreview } from "../../state/preview";
import { Button } from "../../ui/Button";
import { count } from "../../ui/format";
import { useDropMenu } from "../../ui/Menu";

export function AgentStrip({ title, controlled }: { title: string; controlled?: boolean }) {
  const checkout = useCheckout();
  const held = usePreview(({ hold }) => hold !== undefined);
  const yours = controlled
    ? "You are controlling the browser. The subagent is paused."
    : "Waiting for the subagent's step to end.";
  return (
    <div className="bar preview-agent">
      <Bot className={held ? "accent" : "dim"} />
      <span className="grow clip" role="status">
        {held ? yours : `The browser of “${title}”`}
      </span>
      {!held && (
        <Button look="quiet" onClick={() => openPreview(checkout)}>
          Show my preview
        </Button>
      )}
      <Button look={held ? "primary" : undefined} onClick={() => (held ? handBack : takeOver)(checkout)}>
        {held ? "Hand back" : "Take over"}
      </Button>
    </div>
  );
}

interface FooterProps {
  agent: string;
  state: PreviewState;
  hint?: string;
  onClosePopup: () => void;
}

export function Footer({ agent, state, hint, onClosePopup }: FooterProps) {
  const checkout = useCheckout();
  const { errors = [], blocked = [], notice, popup, controlled } = state;
  const sites = blocked.map((site) => ({
    label: `Allow ${site}`,
    run: () => checkout.api.allowInPreview(agent, site).catch(showError),
  }));
  const [sitesButton, sitesMenu] = useDropMenu({ label: "Blocked sites", groups: [sites], side: "top" });
  async function fixInChat() {
    const chat = useChats.get(checkout).active;
    addUploads(checkout, chat, [await checkout.api.attachPreviewErrors(agent)]);
    if (!useDrafts.get(checkout).texts[chat]?.trim()) setDraft(checkout, chat, "Fix these errors in the running app.");
    focusOn("composer");
  }
  if (hint) {
    return (
      <div className="bar preview-footer">
        <span className="preview-hint dim" role="status">
          {hint}
        </span>
      </div>
    );
  }
  return (
    <div className="bar preview-footer">
      <span className="grow clip dim" role="status" title={notice}>
        {notice}
      </span>
      {popup && controlled && (
        <Button look="quiet" onClick={onClosePopup}>
          Close this popup
        </Button>
      )}
      {blocked.length > 0 && (
        <Button look="quiet" {...sitesButton}>
          <ShieldBan className="accent" /> {count(blocked.length, "site")} blocked
        </Button>
      )}
      {sitesMenu}
      {errors.length > 0 && (
        <>
          <span className="pill removed" title={errors.join("\n")}>
            <CircleAlert /> {count(errors.length, "error")}
          </span>
          <Button look="quiet" onClick={() => fixInChat().catch(showError)}>
            <MessageSquarePlus /> Fix in chat
          </Button>
        </>
      )}
    </div>
  );
}
