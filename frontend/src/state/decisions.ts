// Accepting, rejecting, restoring and undoing.
import type { Decided, Refusal, Target } from "../api";
import type { Checkout } from "./checkout";
import { ask, type Question, showError, toast } from "./overlays";
import { atCursor, loadDiff, moveCursor, refreshReview, shown, useReview } from "./review";
import type { ScopedFile } from "./reviewGroups";

export type Verdict = "accept" | "reject";

/** Runs steps in the order of the keys that caused them, each on the state that the last one left. */
export function inOrder(checkout: Checkout, step: () => unknown) {
  checkout.inOrder("decisions", step).catch(showError);
}

/** One question covers every file. Where their reasons differ, each is listed with its own. */
function questionOn(conflicts: Refusal[]): Question {
  const items = conflicts.map(({ path }) => path);
  if (conflicts.every(({ conflict }) => conflict === "unknown")) {
    const text =
      "These files changed while a command was running, but you may have changed them yourself. You can undo this.";
    return { title: "Revert changes of unknown author?", text, items, confirm: "Revert them" };
  }
  if (conflicts.every(({ conflict }) => conflict === "edit")) {
    const text =
      "You have edited the same lines in these files. Reverting the change also discards your edits. You can undo this.";
    return { title: "Discard your own edits too?", text, items, confirm: "Discard my edits" };
  }
  const reasons = conflicts.map(
    ({ path, message }) => `${path}: ${message.slice(message.indexOf(": ", path.length) + 2)}`,
  );
  return {
    title: "Revert these files too?",
    text: "This would revert more than the agent's change.",
    items: reasons,
    confirm: "Revert them",
  };
}

interface Outcome {
  paths: string[];
  /** The decisions that Undo reverts. There are two if some files needed the user's confirmation. */
  decisions: number[];
}

/** Runs a decision, and again with force if it would discard the user's own edits and they agree. */
async function carryOut(
  checkout: Checkout,
  run: (force: boolean, only?: string[]) => Promise<Decided>,
): Promise<Outcome> {
  const { paths = [], refused = [], warnings = [], id } = await run(false);
  const ids = [id];
  const inConflict = refused.filter((refusal) => refusal.reason === "conflict");
  const conflicts = inConflict.map((refusal) => refusal.path);
  const failures = refused.filter((refusal) => refusal.reason !== "conflict");
  if (conflicts.length > 0 && (await ask(questionOn(inConflict)))) {
    const forced = await run(true, conflicts);
    ids.push(forced.id);
    paths.push(...(forced.paths ?? []));
    failures.push(...(forced.refused ?? []));
    warnings.push(...(forced.warnings ?? []));
  }
  const [first, ...others] = failures;
  if (first)
    showError(`${first.message}.${others.length > 0 ? ` ${others.length} more could not be changed either.` : ""}`);
  else if (warnings.length > 0) showError([...new Set(warnings)].join(" "));
  await refreshReview(checkout);
  return { paths, decisions: ids.filter((made) => made !== undefined) };
}

/** The targets carry the version on screen, so that what the user has not seen is never decided. */
function targetsOf(checkout: Checkout, file: ScopedFile, hunk?: number): Target[] {
  const { path, version, scope, moved_from: from } = file;
  const source = from && useReview.get(checkout).pending?.files?.find((other) => other.path === from);
  if (source) return [source, file].map(({ path, version }) => ({ path, version, scope }));
  return [{ path, version, scope, hunk: hunk === undefined ? undefined : hunk + 1 }];
}

async function decide(checkout: Checkout, verdict: Verdict, targets: Target[]): Promise<Outcome> {
  if (targets.length === 0) return { paths: [], decisions: [] };
  if (verdict === "reject") {
    return carryOut(checkout, (force, only) =>
      checkout.api.reject(only ? targets.filter(({ path }) => only.includes(path)) : targets, force),
    );
  }
  const outcome = await carryOut(checkout, () => checkout.api.accept(targets));
  useReview.set(checkout, ({ accepted, pending }) => {
    const finished = outcome.paths.filter((path) => !pending?.files?.some((file) => file.path === path));
    return { accepted: [...new Set([...accepted, ...finished])] };
  });
  return outcome;
}

/** Decides one hunk of a file, or without a number the whole file. */
export function decideFile(checkout: Checkout, verdict: Verdict, file: ScopedFile, hunk?: number) {
  const targets = targetsOf(checkout, file, hunk);
  inOrder(checkout, () => decide(checkout, verdict, targets));
}

export function decideAtCursor(checkout: Checkout, verdict: Verdict, scope: "hunk" | "file") {
  inOrder(checkout, async () => {
    const here = atCursor(checkout);
    if (!here) return;
    useReview.set(checkout, { cursor: here.cursor });
    await decide(
      checkout,
      verdict,
      scope === "hunk"
        ? targetsOf(checkout, here.diff?.file ?? here.file, here.cursor.hunk)
        : targetsOf(checkout, here.file),
    );
    const next = atCursor(checkout);
    if (next) await loadDiff(checkout, next.file);
    moveCursor(checkout, next?.cursor);
  });
}

export const decideAll = (checkout: Checkout, verdict: Verdict) =>
  decideFiles(checkout, verdict, shown(useReview.get(checkout)).all);

export function decideFiles(checkout: Checkout, verdict: Verdict, files: ScopedFile[]) {
  const targets = files.flatMap((file) => targetsOf(checkout, file));
  inOrder(checkout, async () => {
    announce(checkout, verdict === "accept" ? "Accepted" : "Rejected", await decide(checkout, verdict, targets));
  });
}

function announce(checkout: Checkout, done: string, { paths, decisions }: Outcome) {
  if (paths.length === 0) return;
  const undo = () =>
    inOrder(checkout, async () => {
      for (const id of [...decisions].reverse())
        await carryOut(checkout, (force) => checkout.api.undoDecision(id, force));
    });
  const what = paths.length === 1 ? paths[0] : `${paths.length} files`;
  toast({ text: `${done} ${what}.`, action: decisions.length > 0 ? { label: "Undo", run: undo } : undefined });
}

export function undoDecision(checkout: Checkout) {
  inOrder(checkout, async () => {
    if (useReview.get(checkout).pending?.undo) await carryOut(checkout, (force) => checkout.api.undo(force));
  });
}

export function restore(checkout: Checkout, chat: string, turn: number, force: boolean) {
  inOrder(checkout, async () => {
    announce(
      checkout,
      "Restored",
      await carryOut(checkout, (agreed) => checkout.api.restore(chat, turn, force || agreed)),
    );
  });
}
