import { TrustDialog } from "../features/approvals/TrustDialog";
import { useOverlays } from "../state/overlays";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { lazy, lazyPopup } from "../ui/lazy";
import { scrollable } from "../ui/scrollable";
import { DialogBoundary } from "./DialogBoundary";

const History = lazyPopup(() => import("../features/chat/History"));
const Palette = lazyPopup(() => import("./Palette"));
const RenameDialog = lazyPopup(() => import("../features/editor/language/RenameDialog"));
const SettingsDialog = lazy(() => import("../features/settings/SettingsDialog"), null);
const Help = lazy(() => import("./Help"), null);
const FromBranch = lazy(() => import("../features/worktrees/FromBranch"), null);
const BranchDialog = lazy(() => import("../features/worktrees/BranchDialog"), null);
const CompareDialog = lazy(() => import("../features/compare/CompareDialog"), null);
const Branches = lazy(() => import("../features/git/Branches"), null);
const StageChat = lazy(() => import("../features/git/StageChat"), null);
const PullRequestDialog = lazy(() => import("../features/git/PullRequestDialog"), null);

/** What the palette's field starts with, for each dialog that it serves. */
const paletteStarts: Record<string, string> = { files: "", commands: ">", "file-symbols": "@", symbols: "#" };

export function Overlays() {
  const dialog = useOverlays((overlays) => overlays.dialog);
  const start = paletteStarts[dialog ?? ""];
  return (
    <DialogBoundary>
      {dialog === "settings" && <SettingsDialog />}
      {dialog === "history" && <History />}
      {start !== undefined && <Palette key={dialog} start={start} />}
      {dialog === "rename-symbol" && <RenameDialog />}
      {dialog === "branches" && <Branches />}
      {dialog === "worktree-from" && <FromBranch />}
      {dialog === "create-branch" && <BranchDialog />}
      {dialog === "stage-chat" && <StageChat />}
      {dialog === "pull-request" && <PullRequestDialog />}
      {dialog === "compare" && <CompareDialog />}
      {dialog === "help" && <Help />}
      {!dialog && <TrustDialog />}
      <Question />
    </DialogBoundary>
  );
}

function Question() {
  const question = useOverlays((overlays) => overlays.question);
  if (!question) return null;
  return (
    <Dialog title={question.title} onClose={() => question.answer(false)}>
      <p className="dim">{question.text}</p>
      {question.items && (
        <pre ref={scrollable} className="question-items selectable">
          {question.items.join("\n")}
        </pre>
      )}
      <div className="dialog-actions">
        {question.other && <Button onClick={() => question.answer("other")}>{question.other}</Button>}
        <Button data-autofocus onClick={() => question.answer(false)}>
          Cancel
        </Button>
        <Button look="primary" onClick={() => question.answer(true)}>
          {question.confirm}
        </Button>
      </div>
    </Dialog>
  );
}
