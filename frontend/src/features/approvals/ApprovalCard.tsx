import { useCheckout } from "../../state/checkout";
import "./approvals.css";
import { ShieldAlert } from "lucide-react";
import { createElement, Fragment, useEffect, useEffectEvent, useRef, useState } from "react";
import type { Approval, Rule, ToolView } from "../../api";
import { useAnswer } from "../../state/answers";
import { showError } from "../../state/overlays";
import { Button } from "../../ui/Button";
import { Code } from "../../ui/Code";
import { splitPath } from "../../ui/format";
import type { ReceivesKey } from "../../ui/keyHints";
import { isShortcut } from "../../ui/keys";
import { scrollable } from "../../ui/scrollable";
import { revealHidden } from "./revealHidden";
import { ruleKinds } from "./ruleKinds";

interface Props {
  chat: string;
  id: number;
  approval: Approval;
  view: ToolView;
}

const receivesApprovalKey: ReceivesKey = (within, focused) => {
  const inChat = focused === document.body || focused.closest(".chat-side") !== null;
  // A user who has typed a message or a reason expects the key to send that.
  const isWriting = !!(focused as HTMLInputElement).value?.trim();
  // Several subagents may be asking, and one press answers one: the card with the focus, or else the first.
  const card = focused.closest(".approval") ?? document.querySelector(".approval");
  return inChat && !isWriting && card === within.closest(".approval");
};

export function ApprovalCard({ chat, id, approval, view }: Props) {
  const checkout = useCheckout();
  const card = useRef<HTMLElement>(null);
  const [reason, setReason, forgetReason] = useAnswer(`${chat} ${id} ${approval.subject}`, "");
  const [answered, setAnswered] = useState(false);
  const send = (call: () => Promise<void>) => {
    if (answered) return;
    setAnswered(true);
    call().then(forgetReason, (error) => {
      setAnswered(false);
      showError(error);
    });
  };
  const answer = (allow: boolean) => send(() => checkout.api.answer(chat, id, allow, reason));

  const onKey = useEffectEvent((press: KeyboardEvent) => {
    const isMine = card.current && receivesApprovalKey(card.current, press.target as Element);
    if (isMine && !press.repeat && isShortcut(press, "Mod+Enter")) answer(true);
  });
  useEffect(() => {
    window.addEventListener("keydown", onKey);
    return () => window.removeEventListener("keydown", onKey);
  }, []);

  return (
    <section ref={card} className="card approval" aria-label="Approval">
      <div className="card-row">
        <ShieldAlert className="accent" />
        <h3>{approval.reason}</h3>
      </div>
      <div ref={scrollable} className="card-body selectable">
        {(view.kind === "command" || view.kind === "mode") && view.detail && <p className="dim">{view.detail}</p>}
        <pre>{revealHidden(approval.subject)}</pre>
        {view.kind === "image" && <p className="dim">to be saved as {revealHidden(view.subject ?? "")}</p>}
        {approval.dir && <p className="dim">in {revealHidden(approval.dir)}</p>}
        {approval.detail && <p className="dim">{withCode(revealHidden(approval.detail))}.</p>}
        {approval.inherited && (
          <>
            <p className="dim">With these settings from earlier commands:</p>
            <pre>{revealHidden(approval.inherited.join("\n"))}</pre>
          </>
        )}
      </div>
      {approval.diff && (
        <pre ref={scrollable} className="card-body selectable">
          <Code text={approval.diff} hint="diff" />
        </pre>
      )}
      <div className="card-row">
        <input
          className="grow"
          aria-label="Reason for denying"
          placeholder="If you deny, tell the agent what to do instead (optional)"
          value={reason}
          onChange={(change) => setReason(change.target.value)}
          onKeyDown={(press) => reason.trim() && isShortcut(press, "Enter") && answer(false)}
        />
      </div>
      <div className="card-row approval-actions">
        {approval.always && (
          <Always
            rules={[approval.always, ...(approval.more_rules ?? [])]}
            disabled={answered}
            onClick={() => send(() => checkout.api.allowAlways(chat, id))}
          />
        )}
        <div className="row">
          <Button disabled={answered} onClick={() => answer(false)}>
            Deny
          </Button>
          <Button
            look="primary"
            shortcut="Mod+Enter"
            receivesKey={receivesApprovalKey}
            disabled={answered}
            onClick={() => answer(true)}
          >
            {view.kind === "command" ? "Run" : "Allow"}
          </Button>
        </div>
      </div>
    </section>
  );
}

function Always({ rules, ...button }: { rules: Rule[]; disabled: boolean; onClick: () => void }) {
  const meanings = rules.map(({ kind, pattern }) => `${ruleKinds[kind].label} ${revealHidden(pattern)}`);
  return (
    <Button className="always" title={`In this folder, from now on: ${meanings.join("\n")}`} {...button}>
      Always allow {rules.map(shortName).join(", ")}
    </Button>
  );
}

function shortName({ kind, pattern }: Rule) {
  if (kind === "git") return "staging, commits and new branches";
  const shown = revealHidden(pattern);
  return kind === "read" || kind === "write" ? splitPath(shown)[1] : shown.replace(/ \*$/, "");
}

/** Formats text between backticks as code. */
function withCode(text: string) {
  const parts = text.split("`").map((part, place) => (place % 2 ? createElement("code", null, part) : part));
  return createElement(Fragment, null, ...parts);
}
