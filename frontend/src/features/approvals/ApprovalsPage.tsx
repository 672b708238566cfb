import { useCheckout } from "../../state/checkout";
import "./approvals.css";
import { useEffect, useState } from "react";
import { api } from "../../api";
import { setTrust, useGuard } from "../../state/guard";
import { showError } from "../../state/overlays";
import { useSession } from "../../state/session";
import { refreshSettings, setApprove, useSettings } from "../../state/settings";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Status";
import { levels } from "./levels";
import { Programs } from "./Programs";
import { Rules } from "./Rules";

export function ApprovalsPage() {
  const current = useSettings((settings) => settings.approve);
  const folder = useSession((session) => session.folder?.name);
  const problem = useGuard((guard) => guard.sandbox?.problem);
  return (
    <div className="approvals-page">
      <fieldset className="levels" aria-label="When to ask for approval">
        {levels.map(({ level, label, meaning }) => (
          <label key={level}>
            <input
              type="radio"
              name="level"
              aria-label={label}
              checked={level === current}
              onChange={() => setApprove(level).catch(showError)}
            />
            <span>
              {label}
              <small>{meaning}</small>
            </span>
          </label>
        ))}
      </fieldset>
      {problem && <Notice tone="error">The sandbox is unavailable, so commands need your approval: {problem}.</Notice>}
      <Tracing />
      {folder ? (
        <>
          <section aria-label="Rules">
            <h3>Always allowed in {folder}</h3>
            <Rules />
          </section>
          <TrustSection />
        </>
      ) : (
        <p className="dim">Open a folder to see its approval rules and the programs it defines.</p>
      )}
    </div>
  );
}

function Tracing() {
  const on = useSettings((settings) => settings.trace_writes);
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    api.tracingProblem().then(setProblem, showError);
  }, []);
  if (problem === undefined) return null;
  if (problem)
    return (
      <p className="dim">
        Commands cannot be traced on this system, so Bottega asks before it reverts a change that may be yours:{" "}
        {problem}.
      </p>
    );
  return (
    <section className="levels" aria-label="Review">
      <h3>Review</h3>
      <label>
        <input
          type="checkbox"
          aria-label="Trace what commands write"
          checked={on}
          onChange={() => api.setTraceWrites(!on).then(refreshSettings).catch(showError)}
        />
        <span>
          Trace what commands write
          <small>
            Separates the agent's changes from yours, and backs up ignored files before a command overwrites or deletes
            them.
          </small>
        </span>
      </label>
    </section>
  );
}

function TrustSection() {
  const checkout = useCheckout();
  const trust = useGuard((guard) => guard.trust);
  if (!trust) return null;
  return (
    <section aria-label="Trust">
      <div className="row">
        <h3>Programs that this folder defines</h3>
        {trust.programs && (
          <>
            <span className={trust.trusted ? "pill" : "pill accent"}>{trust.trusted ? "trusted" : "off"}</span>
            <span className="grow" />
            <Button onClick={() => setTrust(checkout, trust, !trust.trusted)}>
              {trust.trusted ? "Stop trusting" : "Trust"}
            </Button>
          </>
        )}
      </div>
      {!trust.programs && (
        <p className="dim">This folder defines no hooks, MCP servers or programs in its git config.</p>
      )}
      <Programs trust={trust} />
    </section>
  );
}
