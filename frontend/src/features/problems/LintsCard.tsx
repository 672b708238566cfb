import { useCheckout } from "../../state/checkout";
import "./problems.css";
import { ListChecks } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ToolCall } from "../../api";
import { awaitingTrust, showProblems, useProblems } from "../../state/problems";
import { Button } from "../../ui/Button";
import { splitPath } from "../../ui/format";
import { openPlace } from "./PlaceList";
import { ProblemLine } from "./ProblemLine";

const maxShown = 4;

/** What ReadLints found, and what it could not check. */
export default function LintsCard({ call: { view, error }, mark }: { call: ToolCall; mark: ReactNode }) {
  const checkout = useCheckout();
  const [all, setAll] = useState(false);
  const untrusted = useProblems(({ languages }) => awaitingTrust(languages).length > 0);
  const problems = view.problems ?? [];
  const shown = all || problems.length <= maxShown ? problems : problems.slice(0, maxShown - 1);
  const unchecked = error ?? view.output;
  return (
    <div className="card lints-card">
      <div className="card-row">
        <ListChecks className="dim" />
        <span className="card-title">Lints</span>
        <code className="grow clip dim" title={view.subject}>
          {view.subject}
        </code>
        <span className="dim clip">{view.detail}</span>
        {problems.length === 0 && mark}
      </div>
      {shown.map((problem, n) => (
        <button
          key={n}
          type="button"
          className="card-row"
          title={problem.path}
          onClick={() => openPlace(checkout, problem)}
        >
          <ProblemLine problem={problem} />
          <span className="grow" />
          <span className="dim lint-place">
            {splitPath(problem.path)[1]}:{problem.range.start.line}
          </span>
        </button>
      ))}
      {shown.length < problems.length && (
        <button type="button" className="card-row dim" onClick={() => setAll(true)}>
          Show {problems.length - shown.length} more
        </button>
      )}
      {unchecked && (
        <div className="card-body">
          <p className="dim whole selectable">{unchecked.charAt(0).toUpperCase() + unchecked.slice(1)}</p>
          {untrusted && <Button onClick={() => showProblems(checkout)}>Turn on language servers…</Button>}
        </div>
      )}
    </div>
  );
}
