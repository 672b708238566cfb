import "./approvals.css";
import { ShieldAlert, ShieldCheck, ShieldOff } from "lucide-react";
import type { Approve, Sandbox } from "../../api";
import { useChatModel } from "../../state/chatModel";
import { useGuard } from "../../state/guard";
import { openSettings } from "../../state/overlays";
import { useSettings } from "../../state/settings";

function describe(level: Approve, sandbox?: Sandbox, hosted?: string) {
  if (level === "all") return { Icon: ShieldOff, text: "Everything runs without asking", warns: true };
  if (hosted) return { Icon: ShieldAlert, text: `${hosted} is outside Bottega's sandbox` };
  if (level === "ask") return { Icon: ShieldCheck, text: "Commands need approval" };
  if (sandbox?.problem) return { Icon: ShieldAlert, text: "No sandbox: commands need approval", warns: true };
  return { Icon: ShieldCheck, text: sandbox ? "Sandbox on" : "Sandbox starting" };
}

/** The status bar item for the sandbox and folder trust. */
export function GuardStatus() {
  const level = useSettings((settings) => settings.approve);
  const { sandbox, trust } = useGuard();
  const hosted = useChatModel(({ models }) => models?.hosted?.title);
  const { Icon, text, warns } = describe(level, sandbox, hosted);
  return (
    <>
      <button type="button" className="row guard-status" title={sandbox?.problem} onClick={openApprovals}>
        <Icon className={warns ? "accent" : undefined} />
        {text}
      </button>
      {trust && !trust.trusted && (
        <button type="button" className="guard-status" onClick={openApprovals}>
          Folder not trusted
        </button>
      )}
    </>
  );
}

const openApprovals = () => openSettings("approvals");
