import { ChevronDown, ChevronUp } from "lucide-react";
import { useStore } from "zustand";
import { useCheckout } from "../../state/checkout";
import { showError } from "../../state/overlays";
import { revealInReview, stops, useReview } from "../../state/review";
import { Button, IconButton } from "../../ui/Button";
import { count } from "../../ui/format";
import { actions } from "./actions";
import type { Buffer } from "./buffer";
import { decideShown } from "./decide";

/** The bar at the bottom of a file that has changes to review. */
export function PendingBar({ buffer }: { buffer: Buffer }) {
  const checkout = useCheckout();
  const file = useReview(({ pending }) => pending?.files?.find(({ path }) => path === buffer.path));
  // Until a conflict is settled, the text on screen does not hold the changes.
  const conflict = useStore(buffer.status, (status) => status.conflict);
  if (!file || file.moved_to || conflict) return null;
  return (
    <section className="row pending-bar" aria-label="Changes to review in this file">
      <Button look="quiet" title="Show in Review" onClick={() => revealInReview(checkout, file.path)}>
        {count(stops(file), "change")}
      </Button>
      {file.kind === "text" && file.status !== "deleted" && (
        <>
          <IconButton
            icon={ChevronUp}
            label="Previous change"
            data-repeats
            shortcut="Shift+Alt+F5"
            onClick={() => actions["previous-change"](buffer)}
          />
          <IconButton
            icon={ChevronDown}
            label="Next change"
            data-repeats
            shortcut="Alt+F5"
            onClick={() => actions["next-change"](buffer)}
          />
        </>
      )}
      <Button onClick={() => decideShown(buffer, "reject", file).catch(showError)}>Reject file</Button>
      <Button look="primary" onClick={() => decideShown(buffer, "accept", file).catch(showError)}>
        Accept file
      </Button>
    </section>
  );
}
