import { ChevronRight } from "lucide-react";
import { useState } from "react";
import type { RestoreFile, RestorePlan } from "../../api";
import { useCheckout } from "../../state/checkout";
import { showError } from "../../state/overlays";
import { Button } from "../../ui/Button";
import { Code } from "../../ui/Code";
import { Dialog } from "../../ui/Dialog";
import { count } from "../../ui/format";
import { Counts, Notice } from "../../ui/Status";

interface Props {
  plan: RestorePlan;
  /** An edited message follows the restore. */
  resending: boolean;
  onConfirm: (force: boolean) => void;
  /** Asks for the plan again, after a switch of branch. */
  onReplan: () => void;
  onClose: () => void;
}

/** Shows what a restore will do before it does it. */
export default function RestoreDialog({ plan, resending, onConfirm, onReplan, onClose }: Props) {
  const checkout = useCheckout();
  const { files = [], branch, current_branch: current } = plan;
  const switchBack = (name: string) => checkout.api.gitSwitch({ name, time_ms: 0 }).then(onReplan, showError);
  const conflicts = files.some((file) => file.conflict);
  const action = resending ? "Run from here" : `Restore ${count(files.length, "file")}`;
  return (
    <Dialog title={resending ? "Run again from here?" : "Restore to here?"} wide={files.length > 0} onClose={onClose}>
      <p className="dim">
        {files.length === 0
          ? "There are no agent changes to revert after this message."
          : "The agent's changes since this message will be reverted, including accepted ones. Your own edits are kept, and you can undo this."}
        {resending && " The conversation from this message on will be replaced."}
      </p>
      {files.length > 0 && (
        <div className="card restore-files">
          {files.map((file) => (
            <PlannedFile key={file.path} file={file} startOpen={files.length <= 3} />
          ))}
        </div>
      )}
      {conflicts && (
        <Notice tone="error">
          The marked files contain edits that are, or may be, yours. Those edits will also be reverted.
        </Notice>
      )}
      {branch && (
        <Notice tone="error">
          This message was sent on the branch {branch}, and you are now on {current}. Restoring here writes the files of{" "}
          {branch} into it.
        </Notice>
      )}
      <div className="dialog-actions">
        <Button onClick={onClose}>Cancel</Button>
        {(resending || files.length > 0) && (
          <Button
            look={branch ? undefined : "primary"}
            data-autofocus={conflicts || branch ? undefined : true}
            onClick={() => onConfirm(conflicts)}
          >
            {action}
          </Button>
        )}
        {branch && (
          <Button look="primary" onClick={() => switchBack(branch)}>
            Switch to {branch} first
          </Button>
        )}
      </div>
    </Dialog>
  );
}

const outcomes = { added: "will be restored", deleted: "will be deleted", modified: "" };

function PlannedFile({ file, startOpen }: { file: RestoreFile; startOpen: boolean }) {
  const [open, setOpen] = useState(startOpen);
  return (
    <>
      <button
        type="button"
        className="card-row"
        aria-expanded={open}
        disabled={!file.patch}
        onClick={() => setOpen(!open)}
      >
        {file.patch && <ChevronRight className="dim chevron" />}
        <span className="clip">{file.path}</span>
        <Counts added={file.added} removed={file.removed} />
        <span className="grow dim">{outcomes[file.status]}</span>
        {file.conflict && (
          <span className="pill removed">{file.unknown ? "author unknown" : "includes your edit"}</span>
        )}
      </button>
      {open && file.patch && (
        <pre className="card-body selectable">
          <Code text={file.patch} hint="diff" />
        </pre>
      )}
    </>
  );
}
