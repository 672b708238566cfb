// What review says above and below its diffs.
import { Files } from "lucide-react";
import { useCheckout } from "../../state/checkout";
import { decideFiles } from "../../state/decisions";
import { showError } from "../../state/overlays";
import { narrowTo, showAllChanges, useReview } from "../../state/review";
import type { Group } from "../../state/reviewGroups";
import { Button } from "../../ui/Button";
import { count } from "../../ui/format";
import { Notice } from "../../ui/Status";
import { scrollable } from "../../ui/scrollable";

export function Warnings() {
  const checkout = useCheckout();
  const { warnings, loss } = useReview((review) => review.pending) ?? {};
  if (!warnings) return null;
  return (
    <div ref={scrollable} className="review-warnings">
      {loss && (
        <div className="row">
          <Notice tone="error">{loss}</Notice>
          <Button look="quiet" onClick={() => checkout.api.dismissLosses().catch(showError)}>
            Dismiss
          </Button>
        </div>
      )}
      {warnings.map((warning) => warning !== loss && <Notice key={warning}>{warning}</Notice>)}
    </div>
  );
}

/** Says what is filtered out, because Accept all and Reject all apply only to what is shown. */
export function Narrowed() {
  const checkout = useCheckout();
  const label = useReview((review) => review.narrowing?.label);
  const filter = useReview((review) => review.filter.trim());
  if (!label && !filter) return null;
  return (
    <div className="row review-strip">
      <span className="grow clip">
        Showing only: {[label, filter && `paths with “${filter}”`].filter(Boolean).join(", ")}
      </span>
      <Button look="quiet" onClick={() => showAllChanges(checkout)}>
        Show all
      </Button>
    </div>
  );
}

export function BulkOutput({ groups }: { groups: Group[] }) {
  const checkout = useCheckout();
  if (groups.length === 0) return null;
  return (
    <div className="bulk-output">
      {groups.map((group) => (
        <div key={group.key} className="row review-strip">
          <Files className="dim" />
          <span className="grow clip" title={group.label}>
            {count(group.files.length, "file")} added by <code>{group.label}</code>
          </span>
          <Button look="quiet" onClick={() => narrowTo(checkout, group)}>
            Show them
          </Button>
          <Button look="quiet" onClick={() => decideFiles(checkout, "reject", group.files)}>
            Reject them
          </Button>
          <Button look="quiet" onClick={() => decideFiles(checkout, "accept", group.files)}>
            Accept them
          </Button>
        </div>
      ))}
    </div>
  );
}
