// Where files have moved to, whoever moved them, so that tabs and what a chat says of a file still lead to it.
import { api } from "../api";
import { useGit } from "./git";
import { useReview } from "./review";
import { afterMove, followMove, useTabs } from "./tabs";
import { onFilesChanged } from "./tree";

type Move = [from: string, to: string];

const maxMoves = 100;

const follow = (moves: Move[], path: string) => moves.reduce((at, [from, to]) => afterMove(at, from, to), path);

/** Where a file that a chat names is now. */
export const currentPath = (path: string) => follow(useTabs.getState().moves, path);
export const useCurrentPath = (path: string) => useTabs(({ moves }) => follow(moves, path));

export function noteMove(from: string, to: string) {
  followMove(from, to);
  useTabs.setState(({ moves }) => ({ moves: [...moves, [from, to] as Move].slice(-maxMoves) }));
}

/** A folder, or a file that cannot be read, is there too. */
const isMissing = (path: string) =>
  api.documentSince(path, "").then(
    ({ missing }) => missing === true,
    () => false,
  );

/** Review and git may be behind the disk. */
async function noteIfMoved([from, to]: Move) {
  if (currentPath(from) !== to && (await isMissing(from)) && !(await isMissing(to))) noteMove(from, to);
}

function noteNew(now: Move[], before: Move[]) {
  const known = new Set(before.map(String));
  for (const move of now.filter((move) => !known.has(String(move))).slice(0, maxMoves)) noteIfMoved(move);
}

/** An old path that is in use again names its own file: a new one, or the same after the move was reverted. */
async function forgetIfBack(move: Move) {
  const [from, to] = move;
  if (await isMissing(from)) return;
  useTabs.setState(({ moves }) => ({ moves: moves.filter((other) => other !== move) }));
  await noteIfMoved([to, from]);
}

export function followMoves() {
  useReview.subscribe((now, before) => {
    const movesOf = ({ pending }: typeof now) =>
      (pending?.files ?? []).flatMap(({ moved_from, path }): Move[] => (moved_from ? [[moved_from, path]] : []));
    if (now.pending !== before.pending) noteNew(movesOf(now), movesOf(before));
  });
  useGit.subscribe((now, before) => {
    const movesOf = ({ status }: typeof now) =>
      (status?.staged.files ?? []).flatMap(({ from, path }): Move[] => (from ? [[from, path]] : []));
    noteNew(movesOf(now), movesOf(before));
  });
  onFilesChanged((touches) => {
    for (const move of useTabs.getState().moves) if (touches(move[0])) forgetIfBack(move);
  });
}
