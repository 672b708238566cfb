// What review says above and below its diffs.
import { Files } from "lucide-react";
import { api } from "../../api";
import { decideFiles } from "../../state/decisions";
import { showError } from "../../state/overlays";
import { narrowTo, showAllChanges, useReview } from "../../state/review";
import type { Group } from "../../state/reviewGroups";
import { Button } from "../../ui/Button";
import { count } from "../../ui/format";
import { Notice } from "../../ui/Status";
import { scrollable } from "../../ui/scrollable";

export function Warnings() {
  const { warnings, loss } = useReview((review) => review.pending) ?? {};
  if (!warnings) return null;
  return (
    <div ref={scrollable} className="review-warnings">
      {loss && (
        <div className="row">
          <Notice tone="error">{loss}</Notice>
          <Button look="quiet" onClick={() => api.dismissLosses().catch(showError)}>
            Dismiss
          </Button>
        </div>
      )}
      {warnings.map((warning) => warning !== loss && <Notice key={warning}>{warning}</Notice>)}
    </div>
  );
}

/** Says what is left out, since Accept all and Reject all apply only to what is shown. */
export function Narrowed() {
  const label = useReview((review) => review.narrowing?.label);
  const filter = useReview((review) => review.filter.trim());
  if (!label && !filter) return null;
  return (
    <div className="row review-strip">
      <span className="grow clip">
        Showing only: {[label, filter && `paths with “${filter}”`].filter(Boolean).join(", ")}
      </span>
      <Button look="quiet" onClick={showAllChanges}>
        Show all
      </Button>
    </div>
  );
}

export function BulkOutput({ groups }: { groups: Group[] }) {
  if (groups.length === 0) return null;
  return (
    <div className="bulk-output">
      {groups.map((group) => (
        <div key={group.key} className="row review-strip">
          <Files className="dim" />
          <span className="grow clip" title={group.label}>
            {count(group.files.length, "file")} added by <code>{group.label}</code>
          </span>
          <Button look="quiet" onClick={() => narrowTo(group)}>
            Show them
          </Button>
          <Button look="quiet" onClick={() => decideFiles("reject", group.files)}>
            Reject them
          </Button>
          <Button look="quiet" onClick={() => decideFiles("accept", group.files)}>
            Accept them
          </Button>
        </div>
      ))}
    </div>
  );
}
