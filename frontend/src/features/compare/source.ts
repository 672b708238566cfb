// What a candidate has changed since its start, as a source of diffs. It is the same before and after an apply.
import { explain, type GitChange } from "../../api";
import type { Checkout } from "../../state/checkout";
import type { Diffs } from "../../state/review";
import { checkoutStore, loader, perCheckout } from "../../state/stores";
import { type DiffSource, newFolds } from "../review/source";

interface Work extends Diffs {
  start: string;
  /** The changed files, or why they cannot be listed. */
  listing?: GitChange[] | string;
  /** The paths whose diffs have been asked for since that listing. */
  asked: Set<string>;
}

export const useCandidateWork = checkoutStore<Work>(() => ({
  start: "",
  asked: new Set(),
  diffs: new Map(),
  diffErrors: new Map(),
  revealed: 0,
}));

export const listWork = loader(async (checkout) => {
  const listed = checkout.api.gitBranchChanges(useCandidateWork.get(checkout).start);
  const listing = await listed.then(({ changes }) => changes.files ?? [], explain);
  useCandidateWork.set(checkout, { listing, asked: new Set(), diffErrors: new Map() });
});

async function loadDiff(checkout: Checkout, path: string) {
  const { start, asked } = useCandidateWork.get(checkout);
  if (asked.has(path)) return;
  asked.add(path);
  const diff = await checkout.api.gitDiff("branch", start, path).catch(explain);
  useCandidateWork.set(checkout, (now) => {
    if (now.asked !== asked) return now;
    if (typeof diff === "string") return { diffErrors: new Map(now.diffErrors).set(path, diff) };
    return now.diffs.get(path)?.file.version === diff.file.version
      ? now
      : { diffs: new Map(now.diffs).set(path, diff) };
  });
}

export const workSource = perCheckout<DiffSource>((checkout) => ({
  diffs: useCandidateWork.of(checkout),
  folds: newFolds(),
  load: ({ path }) => loadDiff(checkout, path),
  point: (cursor) => useCandidateWork.set(checkout, { cursor }),
  showsFindings: true,
  FileActions: () => null,
  HunkActions: () => null,
}));
