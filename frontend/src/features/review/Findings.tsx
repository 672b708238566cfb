import "./findings.css";
import { Bug } from "lucide-react";
import { useState } from "react";
import type { Finding } from "../../api";
import { activeChat, useChats } from "../../state/chats";
import { type Checkout, useCheckout } from "../../state/checkout";
import { dismissFinding, findBugs, fixFinding, useFindings } from "../../state/findings";
import { showError } from "../../state/overlays";
import { openFile } from "../../state/tabs";
import { Button } from "../../ui/Button";
import { count } from "../../ui/format";
import { Spinner } from "../../ui/Status";
import { scrollable } from "../../ui/scrollable";
import { Markdown } from "../chat/Markdown";

/** Examines the pending changes, or with a base the branch. */
export function FindBugs({ base }: { base?: string }) {
  const checkout = useCheckout();
  const searching = useFindings((state) => state.searching);
  const running = useChats((chats) => activeChat(chats)?.running);
  const waits = running && !searching;
  return (
    <Button
      aria-label="Find bugs"
      title={waits ? "Wait for this chat's agent to finish" : "Have a model look for bugs in these changes"}
      disabled={searching || running}
      onClick={() => findBugs(checkout, useChats.get(checkout).active, base)}
    >
      {searching ? <Spinner /> : <Bug />} <span className="when-wide">Find bugs</span>
    </Button>
  );
}

const labels = { high: "Serious bug", medium: "Likely bug", low: "Minor bug" };

export function FindingCard({ finding, withPlace }: { finding: Finding; withPlace: boolean }) {
  const checkout = useCheckout();
  const [busy, setBusy] = useState(false);
  const { path, line, severity, title, body, outdated } = finding;
  const run = (action: (checkout: Checkout, finding: Finding) => Promise<void>) => () => {
    setBusy(true);
    action(checkout, finding)
      .catch(showError)
      .finally(() => setBusy(false));
  };
  return (
    <section className="finding" aria-label={`Finding: ${title}`}>
      <div className="row">
        <span className={`pill ${outdated || severity === "low" ? "" : "removed"}`}>
          {outdated ? "Line has changed" : labels[severity]}
        </span>
        <strong className="grow selectable">{title}</strong>
        <span className="row finding-actions">
          <Button look="quiet" disabled={busy} onClick={run(dismissFinding)}>
            Dismiss
          </Button>
          {!outdated && (
            <Button disabled={busy} title="Ask the open chat's agent to fix this" onClick={run(fixFinding)}>
              Fix
            </Button>
          )}
        </span>
      </div>
      {withPlace && (
        <button type="button" className="clip dim" title="Open" onClick={() => openFile(checkout, path, line)}>
          {path}:{line}
        </button>
      )}
      <Markdown text={body} />
    </section>
  );
}

/** Counts the findings, and shows those that have no place among these files' diffs. */
export function FindingsStrip({ files }: { files: { path: string }[] }) {
  const findings = useFindings((state) => state.findings);
  const [all, setAll] = useState(false);
  if (findings.length === 0) return null;
  const open = findings.filter(({ outdated }) => !outdated);
  const elsewhere = open.filter(({ path }) => !files.some((file) => file.path === path));
  const changed = findings.length - open.length;
  return (
    <div ref={scrollable} className="findings">
      <div className="row">
        <Bug className="dim" />
        <span className="grow clip" role="status">
          {[open.length > 0 && count(open.length, "finding"), changed > 0 && count(changed, "outdated finding")]
            .filter(Boolean)
            .join(", ")}
        </span>
        {elsewhere.length < findings.length && (
          <Button look="quiet" aria-expanded={all} onClick={() => setAll(!all)}>
            {all ? "Hide the list" : "List all"}
          </Button>
        )}
      </div>
      {(all ? findings : elsewhere).map((finding) => (
        <FindingCard key={finding.id} finding={finding} withPlace />
      ))}
    </div>
  );
}
