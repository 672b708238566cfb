import { ChevronRight, SquareTerminal } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Access, ToolCall } from "../../api";
import { useCheckout } from "../../state/checkout";
import { showTerminal, useTerminals } from "../../state/terminals";
import { IconButton } from "../../ui/Button";
import { duration } from "../../ui/format";
import { Notice } from "../../ui/Status";
import { scrollable } from "../../ui/scrollable";

const sandboxes: Record<Access, { label: string; meaning: string }> = {
  read: { label: "read-only", meaning: "This command is read-only, so it runs outside the sandbox" },
  full: { label: "unsandboxed", meaning: "Outside the sandbox, with network access and your permissions" },
  sandbox: { label: "sandboxed", meaning: "No network, and no writes outside the folder" },
  network: { label: "network", meaning: "Sandboxed with network access: no writes outside the folder" },
  git: { label: "git", meaning: "Sandboxed, and may stage, commit and create branches" },
};

/** A command and its output, which shows while it runs and after a failure. */
export function CommandCard({ call, mark }: { call: ToolCall; mark: ReactNode }) {
  const checkout = useCheckout();
  const { view, status, error, duration_ms: took } = call;
  const [chosen, setChosen] = useState<boolean>();
  const terminal = useTerminals(({ list }) => list.find(({ id }) => id === view.terminal));
  const output = (error ?? view.output)?.trimEnd();
  const open = chosen ?? (!!output && (status === "running" || status === "failed" || !!view.exit_code));
  const waitsForInput = terminal?.state === "waiting" && terminal.command === view.subject;
  const sandbox = view.access && sandboxes[view.access];
  return (
    <>
      <div className="card-row command-row">
        <button
          type="button"
          className="row grow"
          title={view.detail}
          aria-expanded={open}
          onClick={() => setChosen(!open)}
        >
          <ChevronRight className="dim chevron" />
          <code className={chosen ? "whole" : "clip"}>{view.subject}</code>
        </button>
        <span className="row command-facts">
          {sandbox && (
            <span className={view.access === "full" ? "pill accent" : "pill"} title={sandbox.meaning}>
              {sandbox.label}
            </span>
          )}
          {waitsForInput ? <span className="pill accent">waiting for input</span> : mark}
          {!!took && !view.background && <span className="dim took">{duration(took)}</span>}
          {terminal && (
            <IconButton
              icon={SquareTerminal}
              label="Show terminal"
              onClick={() => showTerminal(checkout, terminal.id)}
            />
          )}
        </span>
      </div>
      {view.lost && (
        <div className="card-body">
          <Notice tone="error">
            Changed or deleted without a backup, and cannot be restored: {view.lost.join(", ")}
          </Notice>
        </div>
      )}
      {open && (
        <div ref={scrollable} className="card-body output">
          <pre className={output ? "selectable" : "dim"}>{output || "No output."}</pre>
        </div>
      )}
    </>
  );
}
