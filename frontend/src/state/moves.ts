// Where files have moved to, whoever moved them, so that tabs and what a chat says of a file still lead to it.
import type { Checkout } from "./checkout";
import { useGit } from "./git";
import { useReview } from "./review";
import { afterMove, followMove, useTabs } from "./tabs";
import { onFilesChanged } from "./tree";

type Move = [from: string, to: string];

const maxMoves = 100;

const follow = (moves: Move[], path: string) => moves.reduce((at, [from, to]) => afterMove(at, from, to), path);

/** Where a file that a chat names is now. */
export const currentPath = (checkout: Checkout, path: string) => follow(useTabs.get(checkout).moves, path);
export const useCurrentPath = (path: string) => useTabs(({ moves }) => follow(moves, path));

export function noteMove(checkout: Checkout, from: string, to: string) {
  followMove(checkout, from, to);
  useTabs.set(checkout, ({ moves }) => ({ moves: [...moves, [from, to] as Move].slice(-maxMoves) }));
}

/** A folder, or a file that cannot be read, is there too. */
const isMissing = (checkout: Checkout, path: string) =>
  checkout.api.documentSince(path, "").then(
    ({ missing }) => missing === true,
    () => false,
  );

/** Review and git may be behind the disk. */
async function noteIfMoved(checkout: Checkout, [from, to]: Move) {
  if (currentPath(checkout, from) !== to && (await isMissing(checkout, from)) && !(await isMissing(checkout, to)))
    noteMove(checkout, from, to);
}

function noteNew(checkout: Checkout, now: Move[], before: Move[]) {
  const known = new Set(before.map(String));
  for (const move of now.filter((move) => !known.has(String(move))).slice(0, maxMoves)) noteIfMoved(checkout, move);
}

/** An old path that is in use again names its own file: a new one, or the same after the move was reverted. */
async function forgetIfBack(checkout: Checkout, move: Move) {
  const [from, to] = move;
  if (await isMissing(checkout, from)) return;
  useTabs.set(checkout, ({ moves }) => ({ moves: moves.filter((other) => other !== move) }));
  await noteIfMoved(checkout, [to, from]);
}

export function followMoves(checkout: Checkout) {
  useReview.subscribe(checkout, (now, before) => {
    const movesOf = ({ pending }: typeof now) =>
      (pending?.files ?? []).flatMap(({ moved_from, path }): Move[] => (moved_from ? [[moved_from, path]] : []));
    if (now.pending !== before.pending) noteNew(checkout, movesOf(now), movesOf(before));
  });
  useGit.subscribe(checkout, (now, before) => {
    const movesOf = ({ status }: typeof now) =>
      (status?.staged.files ?? []).flatMap(({ from, path }): Move[] => (from ? [[from, path]] : []));
    noteNew(checkout, movesOf(now), movesOf(before));
  });
  onFilesChanged(checkout, (touches) => {
    for (const move of useTabs.get(checkout).moves) if (touches(move[0])) forgetIfBack(checkout, move);
  });
}
