// The pending changes as a source of diffs, with their buttons.

import type { PendingFile } from "../../api";
import { useCheckout } from "../../state/checkout";
import { decideFile } from "../../state/decisions";
import { loadDiff, useReview } from "../../state/review";
import { perCheckout } from "../../state/stores";
import { Button } from "../../ui/Button";
import { type DiffSource, type HunkProps, newFolds } from "./source";

export const pendingSource = perCheckout<DiffSource>((checkout) => ({
  diffs: useReview.of(checkout),
  folds: newFolds(),
  load: (file) => loadDiff(checkout, file),
  point: (cursor) => useReview.set(checkout, { cursor }),
  takesComments: true,
  showsFindings: true,
  FileActions,
  HunkActions,
}));

function FileActions({ file }: { file: PendingFile }) {
  const checkout = useCheckout();
  return (
    <>
      <Button
        look="quiet"
        aria-label={`Reject file ${file.path}`}
        title="Reject this file (Shift N)"
        onClick={() => decideFile(checkout, "reject", file)}
      >
        Reject <span className="when-wide">file</span>
      </Button>
      <Button
        look="quiet"
        aria-label={`Accept file ${file.path}`}
        title="Accept this file (Shift Y)"
        onClick={() => decideFile(checkout, "accept", file)}
      >
        Accept <span className="when-wide">file</span>
      </Button>
    </>
  );
}

function HunkActions({ file, hunk, current }: HunkProps) {
  const checkout = useCheckout();
  const mixed = useReview((review) => review.diffs.get(file.path)?.hunks?.[hunk]?.mixed);
  return (
    <div className="hunk-actions">
      {mixed && <span className="pill accent">{file.unknown ? "may be your edit" : "includes your edit"}</span>}
      <Button
        aria-label={`Reject hunk ${hunk + 1}`}
        shortcut={current ? "N" : undefined}
        onClick={() => decideFile(checkout, "reject", file, hunk)}
      >
        Reject
      </Button>
      <Button
        look={current ? "primary" : undefined}
        aria-label={`Accept hunk ${hunk + 1}`}
        shortcut={current ? "Y" : undefined}
        onClick={() => decideFile(checkout, "accept", file, hunk)}
      >
        Accept
      </Button>
    </div>
  );
}
