import { useCheckout } from "../../state/checkout";
import "./problems.css";
import { Braces, CircleX, TriangleAlert } from "lucide-react";
import type { Languages } from "../../api";
import { openSettings } from "../../state/overlays";
import { awaitingTrust, showProblems, useProblems, wantedServers } from "../../state/problems";
import { count } from "../../ui/format";

/** The status bar item for language servers. It is hidden until one is needed. */
export function ProblemsStatus() {
  const checkout = useCheckout();
  const { problems, languages } = useProblems();
  if (!languages) return null;
  const { errors = 0, warnings = 0, checking = [] } = problems ?? {};
  return (
    <>
      {languages.servers?.some(({ state }) => state === "running") && (
        <button
          type="button"
          className="row problems-status"
          title={`Problems: ${count(errors, "error")}, ${count(warnings, "warning")}`}
          onClick={() => showProblems(checkout)}
        >
          <CircleX className={errors ? "removed" : undefined} aria-label="Errors" /> {errors}
          <TriangleAlert className={warnings ? "warning" : undefined} aria-label="Warnings" /> {warnings}
        </button>
      )}
      <Servers languages={languages} checking={checking} />
    </>
  );
}

const notes: Record<string, string> = { running: "", starting: " starting", failed: " failed", missing: " missing" };

function Servers({ languages, checking }: { languages: Languages; checking: string[] }) {
  const checkout = useCheckout();
  const [waiting] = awaitingTrust(languages);
  if (waiting) {
    return (
      <button
        type="button"
        className={`row problems-status ${languages.decided ? "" : "accent"}`}
        onClick={() => showProblems(checkout)}
      >
        <Braces />
        {languages.decided ? `${waiting.name} off` : `Turn on ${waiting.name}?`}
      </button>
    );
  }
  const servers = wantedServers(languages).filter(({ state }) => state in notes);
  if (servers.length === 0) return null;
  return (
    <button
      type="button"
      className="problems-status clip"
      title="Language servers"
      onClick={() => openSettings("languages")}
    >
      {servers
        .map(({ name, state }) => name + (state === "running" && checking.includes(name) ? " checking" : notes[state]))
        .join(", ")}
    </button>
  );
}
