import { Braces, CircleAlert, CircleCheck, MessageSquarePlus, Settings } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import type { Languages, Problem } from "../../api";
import { type Checkout, useCheckout } from "../../state/checkout";
import { focusOn, useFocusRequest } from "../../state/layout";
import { openSettings } from "../../state/overlays";
import {
  awaitingTrust,
  describeProblem,
  fixInChat,
  reloadProblems,
  useProblems,
  wantedServers,
} from "../../state/problems";
import { Button, IconButton } from "../../ui/Button";
import { Empty, Loading, Notice } from "../../ui/Status";
import { PlaceList } from "./PlaceList";
import { ProblemLine } from "./ProblemLine";
import { TrustOffer } from "./TrustOffer";

export default function ProblemsPane({ switcher }: { switcher: ReactNode }) {
  const checkout = useCheckout();
  const { problems, languages, failure } = useProblems();
  const [filter, setFilter] = useState("");
  const shown = useMemo(() => {
    const words = filter.toLowerCase().split(" ").filter(Boolean);
    const fits = (text: string) => words.every((word) => text.includes(word));
    return problems?.list?.filter((problem) => fits(describeProblem(problem).toLowerCase())) ?? [];
  }, [problems, filter]);
  const listed = problems?.list?.length ?? 0;
  return (
    <>
      <div className="bar problems-bar">
        <input
          className="input"
          aria-label="Filter problems"
          placeholder="Filter"
          title="By text, file or severity"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
        {problems && problems.total > listed && <span className="dim clip">first {listed.toLocaleString("en")}</span>}
        <span className="grow" />
        {shown.length > 0 && (
          <Button look="quiet" title="Fix all in chat" onClick={() => fixInChat(checkout, shown)}>
            <MessageSquarePlus /> <span className="when-wide">Fix all in chat</span>
          </Button>
        )}
        <IconButton icon={Settings} label="Language servers" onClick={() => openSettings("languages")} />
        {switcher}
      </div>
      {languages && <ServerProblems languages={languages} />}
      {shown.length > 0 ? (
        <PlaceList
          label="Problems"
          places={shown}
          draw={drawProblem}
          action={(problems) => drawFix(checkout, problems)}
          onAct={(problems) => fixInChat(checkout, problems)}
          onEscape={() => focusOn("editor")}
        />
      ) : (
        <Nothing languages={languages} failure={failure} filtered={listed > 0} />
      )}
    </>
  );
}

function drawProblem(problem: Problem) {
  const { line, column } = problem.range.start;
  return (
    <>
      <ProblemLine problem={problem} />
      <span className="dim clip problem-source">{problem.source}</span>
      <span className="dim">
        {line}:{column}
      </span>
    </>
  );
}

function drawFix(checkout: Checkout, problems: Problem[]) {
  return (
    <Button
      look="quiet"
      tabIndex={-1}
      shortcut="Mod+Enter"
      onClick={(click) => {
        click.stopPropagation();
        fixInChat(checkout, problems);
      }}
    >
      Fix in chat
    </Button>
  );
}

/** An empty list does not mean that there are no problems, if a language's server is not running. */
function ServerProblems({ languages }: { languages: Languages }) {
  const failing = wantedServers(languages).filter(({ problem }) => problem);
  if (failing.length === 0) return null;
  return (
    <div className="server-troubles">
      {failing.map(({ name, state, problem, install }) => (
        <Notice key={name} tone={state === "failed" ? "error" : "info"}>
          {problem}.{" "}
          {state === "missing" && install && (
            <>
              To install it: <code>{install}</code>
            </>
          )}
        </Notice>
      ))}
    </div>
  );
}

function Nothing({ languages, failure, filtered }: { languages?: Languages; failure?: string; filtered: boolean }) {
  const checkout = useCheckout();
  const frame = useRef<HTMLDivElement>(null);
  useFocusRequest("problems", () => frame.current?.focus());
  return (
    <div ref={frame} className="pane no-problems" tabIndex={-1}>
      {failure ? (
        <Empty icon={CircleAlert} title="Cannot list the problems" hint={failure}>
          <Button onClick={() => reloadProblems(checkout)}>Try again</Button>
        </Empty>
      ) : filtered ? (
        <Empty icon={Braces} title="No matching problems" hint="Clear the filter to see them all." />
      ) : languages ? (
        <Quiet languages={languages} />
      ) : (
        <Loading />
      )}
    </div>
  );
}

function Quiet({ languages }: { languages: Languages }) {
  const checking = useProblems(({ problems }) => problems?.checking?.join(", "));
  const named = (wanted: string) =>
    languages.servers?.flatMap(({ name, state }) => (state === wanted ? name : [])).join(", ");
  if (awaitingTrust(languages).length > 0) return <TrustOffer languages={languages} />;
  if (named("starting"))
    return <Empty icon={Braces} title={`Starting ${named("starting")}`} hint="Problems appear as they are found." />;
  if (checking)
    return <Empty icon={Braces} title={`Checking with ${checking}…`} hint="Problems appear as they are found." />;
  if (named("running"))
    return (
      <Empty icon={CircleCheck} title="No problems found" hint={`No problems were reported by ${named("running")}.`} />
    );
  return (
    <Empty
      icon={Braces}
      title="No language server is running"
      hint="Open a source file to start its language server."
    />
  );
}
