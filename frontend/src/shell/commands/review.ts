import { reviewActions } from "../../features/review/useReviewKeys";
import { useChats } from "../../state/chats";
import type { Checkout } from "../../state/checkout";
import { findBugs } from "../../state/findings";
import { useLayout } from "../../state/layout";
import { toggleLastTurn } from "../../state/review";
import { showReview } from "../../state/tabs";
import { type Command, viewTakesKeys } from "./command";

const inReview = reviewActions.map(({ id, title, keys: [shortcut], run }): Command => {
  const runInView = (checkout: Checkout) => {
    showReview(checkout);
    run(checkout);
  };
  return { id, title: `Review: ${title}`, shortcut, when: viewTakesKeys, run: runInView };
});

export const reviewCommands: Command[] = [
  { id: "show-review", title: "Review: Show changes", shortcut: "Mod+Shift+R", run: showReview },
  ...inReview,
  { id: "find-bugs", title: "Review: Find bugs", run: (checkout) => findBugs(checkout, useChats.get(checkout).active) },
  {
    id: "toggle-last-turn",
    title: "Review: Toggle last turn only",
    run: toggleLastTurn,
  },
  {
    id: "toggle-side-by-side",
    title: "Review: Toggle side by side",
    run: () => useLayout.setState(({ sideBySide }) => ({ sideBySide: !sideBySide })),
  },
];
