import { CircleAlert, GitCompareArrows } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import type { Candidate } from "../../api";
import { useCheckout } from "../../state/checkout";
import { soon } from "../../state/coalesce";
import { filesOf } from "../../state/gitDiff";
import { showError } from "../../state/overlays";
import { Button } from "../../ui/Button";
import { Fold } from "../../ui/Fold";
import { Empty, Loading } from "../../ui/Status";
import { scrollable } from "../../ui/scrollable";
import DiffList from "../review/DiffList";
import { FindingsStrip } from "../review/Findings";
import { checkAgain } from "./actions";
import { listWork, useCandidateWork, workSource } from "./source";

const relistMs = 500;

interface Props {
  candidate: Candidate;
  running: boolean;
}

/** The check's output and the diff of the candidate whose checkout is on screen. */
export function CandidateWork({ candidate, running }: Props) {
  const checkout = useCheckout();
  const { listing, diffs } = useCandidateWork();
  const { start } = candidate;
  useEffect(() => {
    useCandidateWork.set(checkout, { start });
    listWork(checkout);
    const relist = soon(
      () => listWork(checkout),
      () => relistMs,
    );
    const stop = checkout.onEvent("files_changed", relist);
    return () => void stop();
  }, [checkout, start]);
  const files = useMemo(() => filesOf(typeof listing === "object" ? listing : [], diffs), [listing, diffs]);
  const hint = running
    ? "Changes appear here as the agent makes them."
    : "Open its chat to see why, or to send more instructions.";
  return (
    <>
      {candidate.command && <CheckOutput candidate={candidate} running={running} />}
      <FindingsStrip files={files} />
      {listing === undefined ? (
        <Loading />
      ) : typeof listing === "string" ? (
        <Empty icon={CircleAlert} title="Cannot list the changes" hint={listing} />
      ) : files.length === 0 ? (
        <Empty icon={GitCompareArrows} title={running ? "No changes yet" : "No changes"} hint={hint} />
      ) : (
        <DiffList files={files} source={workSource(checkout)} />
      )}
    </>
  );
}

function CheckOutput({ candidate: { chat, check }, running }: Props) {
  const checkout = useCheckout();
  const { project } = checkout;
  const [output, setOutput] = useState<string>();
  useEffect(() => {
    project.api.checkOutput(chat).then(setOutput, showError);
  }, [project, chat, check, running]);
  if (output === undefined || (running && !check)) return null;
  return (
    <div className="check-output">
      <Fold key={check} className="grow" heading="Check output" startsOpen={check !== "passed"}>
        <pre ref={scrollable} className="selectable">
          {output.trimEnd() || (check ? "No output." : "The check has not run.")}
        </pre>
      </Fold>
      <Button look="quiet" disabled={running} onClick={() => checkAgain(checkout, chat).catch(showError)}>
        Check again
      </Button>
    </div>
  );
}
