import { type Checkout, useCheckout } from "../../state/checkout";
import { decideAll, decideAtCursor, inOrder, undoDecision, type Verdict } from "../../state/decisions";
import { focusOn } from "../../state/layout";
import { atCursor, stepCursor } from "../../state/review";
import { openFile } from "../../state/tabs";
import { startComment } from "./comments";
import { textsFor } from "./rows";
import { type KeyAction, useDiffKeys } from "./useDiffKeys";

function commentAtCursor(checkout: Checkout) {
  const { diff, hunk } = atCursor(checkout) ?? {};
  if (!diff || !hunk || hunk.mode || diff.file.kind !== "text") return;
  const { old_start, old_count, new_start, new_count } = hunk.lines;
  const [start, lines] = new_count > 0 ? [new_start, new_count] : [old_start, old_count];
  startComment(checkout, diff.file.path, textsFor(diff, diff.file.path), new_count === 0, start + 1, start + lines);
}

function openAtCursor(checkout: Checkout) {
  const { file, hunk } = atCursor(checkout) ?? {};
  if (!file || file.status === "deleted") return;
  openFile(checkout, file.path, hunk && hunk.lines.new_start + 1);
  focusOn("editor");
}

const step = (checkout: Checkout, by: 1 | -1) => inOrder(checkout, () => stepCursor(checkout, by));

interface ReviewAction {
  id: string;
  title: string;
  keys: string[];
  run: (checkout: Checkout) => void;
}

const deciding = (verdict: Verdict, scope: "hunk" | "file") => (checkout: Checkout) =>
  decideAtCursor(checkout, verdict, scope);
const waiting = (act: ReviewAction["run"]) => (checkout: Checkout) => inOrder(checkout, () => act(checkout));

const decisions: ReviewAction[] = [
  { id: "review-accept", title: "Accept the hunk", keys: ["Y"], run: deciding("accept", "hunk") },
  { id: "review-reject", title: "Reject the hunk", keys: ["N"], run: deciding("reject", "hunk") },
  { id: "accept-file", title: "Accept the file", keys: ["Shift+Y"], run: deciding("accept", "file") },
  { id: "reject-file", title: "Reject the file", keys: ["Shift+N"], run: deciding("reject", "file") },
  { id: "accept-all", title: "Accept all", keys: ["Mod+Enter"], run: (checkout) => decideAll(checkout, "accept") },
  { id: "reject-all", title: "Reject all", keys: [], run: (checkout) => decideAll(checkout, "reject") },
  { id: "undo-decision", title: "Undo the last decision", keys: ["U", "Mod+Z"], run: undoDecision },
  { id: "review-comment", title: "Comment on the hunk", keys: ["C"], run: waiting(commentAtCursor) },
  { id: "review-open", title: "Open the file at the hunk", keys: ["O"], run: waiting(openAtCursor) },
];

/** For the palette. */
export const reviewActions: ReviewAction[] = [
  { id: "review-next", title: "Next hunk", keys: ["J"], run: (checkout) => step(checkout, 1) },
  { id: "review-previous", title: "Previous hunk", keys: ["K"], run: (checkout) => step(checkout, -1) },
  ...decisions,
];

export function useReviewKeys() {
  const checkout = useCheckout();
  const actions = decisions.map(({ keys, run }): KeyAction => [keys, () => run(checkout)]);
  return useDiffKeys("review", (by) => step(checkout, by), actions);
}
