import "./compare.css";
import "../settings/settings.css";
import { X } from "lucide-react";
import { useState } from "react";
import { explain } from "../../api";
import { useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { setDraft, useDrafts } from "../../state/drafts";
import { useGit } from "../../state/git";
import { closeDialog, showError, useOverlays } from "../../state/overlays";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Notice, Spinner } from "../../ui/Status";
import { TextArea } from "../../ui/TextArea";
import { Field, Input } from "../settings/fields";
import { compareDraft } from "./actions";
import { CandidatePicker } from "./CandidatePicker";

const maxCandidates = 4;
// These drafts stay after a run, since the next one is likely to want the same.
const candidatesKey = "compare entrants";
const checkKey = "compare check";

export default function CompareDialog() {
  const checkout = useCheckout();
  const chat = useChats((chats) => chats.active);
  const texts = useDrafts((drafts) => drafts.texts);
  const { [chat]: prompt = "", [checkKey]: command = "" } = texts;
  const candidates = texts[candidatesKey]?.split(",") ?? [];
  const setCandidates = (now: string[]) => setDraft(checkout, candidatesKey, now.join(","));
  const [{ working, failure }, setOutcome] = useState<{ working?: boolean; failure?: string }>({});
  const hasNoCommit = useGit(({ status }) => status !== undefined && !status.head);
  const lacks = [
    hasNoCommit && "This needs a git repository with a commit.",
    candidates.length < 2 && "Choose at least two.",
    prompt.trim() === "" && "Write a prompt.",
  ].find(Boolean);

  function run() {
    if (working || lacks) return;
    setOutcome({ working: true });
    const isOpen = () => useOverlays.getState().dialog === "compare";
    compareDraft(checkout, chat, candidates, command).then(
      () => isOpen() && closeDialog(),
      (error) => (isOpen() ? setOutcome({ failure: explain(error) }) : showError(error)),
    );
  }

  return (
    <Dialog title="Run several and compare" onClose={closeDialog}>
      <p className="dim">Each starts a new chat in its own worktree, from the main folder's saved files.</p>
      <div className="row candidate-chips">
        {candidates.length === 0 && <span className="dim">Choose two to four models or agents.</span>}
        {candidates.map((candidate, n) => (
          <Button
            key={`${n} ${candidate}`}
            aria-label={`Remove ${candidate}`}
            title={candidate}
            onClick={() => setCandidates(candidates.toSpliced(n, 1))}
          >
            <span className="clip">{candidate.replace(/^agent:|@[^@]*$/, "")}</span> <X />
          </Button>
        ))}
      </div>
      <CandidatePicker
        full={candidates.length >= maxCandidates}
        onPick={(candidate) => setCandidates([...candidates, candidate])}
      />
      <Field label="Prompt">
        <TextArea
          className="input compare-prompt"
          aria-label="Prompt"
          value={prompt}
          onValue={(value) => setDraft(checkout, chat, value)}
          onEnter={run}
        />
      </Field>
      <Field label="Check command" hint="Optional. It runs in each worktree at the end.">
        <Input
          label="Check command"
          placeholder="npm test"
          value={command}
          onChange={(value) => setDraft(checkout, checkKey, value)}
          onKeyDown={({ key }) => key === "Enter" && run()}
        />
      </Field>
      {failure && <Notice tone="error">{failure}</Notice>}
      <div className="dialog-actions compare-actions">
        <span className="grow dim">{lacks}</span>
        <Button onClick={closeDialog}>{working ? "Close" : "Cancel"}</Button>
        <Button look="primary" disabled={lacks !== undefined} aria-busy={working} onClick={run}>
          {working && <Spinner />} Run
        </Button>
      </div>
    </Dialog>
  );
}
