import { ClipboardList, Pencil, Play } from "lucide-react";
import { useState } from "react";
import type { Item } from "../../api";
import { startPlan } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { setDraft, useDrafts } from "../../state/drafts";
import { showError } from "../../state/overlays";
import { Button } from "../../ui/Button";
import { focusOnMount } from "../../ui/focus";
import { Markdown } from "./Markdown";

interface Props {
  chat: string;
  item: Item;
  idle: boolean;
  /** Nothing has been said since, so the plan is what waits for the user. */
  endsChat: boolean;
}

/** The answer of a turn in Plan mode. The user's changes to it are kept as a draft. */
export default function PlanCard({ chat, item, idle, endsChat }: Props) {
  const checkout = useCheckout();
  const { text: written = "" } = item;
  const draftName = `${chat} plan ${hash(written)}`;
  const draft = useDrafts((drafts) => drafts.texts[draftName]);
  const [typed, setTyped] = useState<string>();
  const [starting, setStarting] = useState(false);
  const text = typed ?? draft ?? written;

  function change(value: string) {
    setTyped(value);
    setDraft(checkout, draftName, value === written ? "" : value);
  }

  async function start() {
    setStarting(true);
    const request =
      text === written
        ? `Carry out your plan: ${written
            .trim()
            .split("\n")[0]
            ?.replace(/^#+\s*/, "")}`
        : `Carry out the plan, as I have edited it:\n\n${text}`;
    await startPlan(checkout, chat, request).then(() => setTyped(undefined), showError);
    setStarting(false);
  }

  return (
    <section className="card plan" aria-label="Plan">
      <div className="card-row">
        <ClipboardList className="dim" />
        <h3 className="grow">Plan</h3>
        {text !== written && <span className="pill">edited</span>}
      </div>
      <div className="card-body">
        {typed === undefined ? (
          <Markdown text={text} />
        ) : (
          <textarea
            ref={focusOnMount}
            className="mono"
            aria-label="The plan"
            rows={14}
            spellCheck={false}
            value={typed}
            onChange={(event) => change(event.target.value)}
          />
        )}
      </div>
      <div className="card-row question-actions">
        {text !== written && (
          <Button look="quiet" onClick={() => change(written)}>
            Undo my edits
          </Button>
        )}
        {typed === undefined ? (
          <Button aria-label="Edit the plan" onClick={() => setTyped(text)}>
            <Pencil /> Edit
          </Button>
        ) : (
          <Button onClick={() => setTyped(undefined)}>Preview</Button>
        )}
        <Button look={endsChat ? "primary" : undefined} disabled={!idle || starting || !text.trim()} onClick={start}>
          <Play /> Start
        </Button>
      </div>
    </section>
  );
}

/** An item's id cannot be the key: editing a message gives it to another plan. */
const hash = (text: string) => [...text].reduce((sum, char) => (sum * 31 + char.charCodeAt(0)) | 0, 0);
