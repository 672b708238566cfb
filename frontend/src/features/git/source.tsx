// Git's changes as a source of diffs, with their buttons and keys.
import type { PendingFile, Target } from "../../api";
import { type Checkout, useCheckout } from "../../state/checkout";
import { useGit } from "../../state/git";
import { filesOf, listedChanges, loadGitDiff, moveGitCursor, useGitDiff } from "../../state/gitDiff";
import { focusOn } from "../../state/layout";
import { settle, stepped } from "../../state/review";
import { openFile } from "../../state/tabs";
import { Button } from "../../ui/Button";
import { type DiffSource, type HunkProps, newFolds } from "../review/source";
import type { KeyAction } from "../review/useDiffKeys";
import { act, verbs, withGit } from "./actions";
import { type Action, actionsOf } from "./fileActions";

export function newSource(checkout: Checkout): DiffSource {
  const diffs = useGitDiff.of(checkout);
  const load = (file: PendingFile) => loadGitDiff(checkout, file);
  return { diffs, folds: newFolds(), load, point: (cursor) => diffs.setState({ cursor }), FileActions, HunkActions };
}

export function useActions(): Action[] {
  const readOnly = useGit(({ status }) => status?.no_git);
  return useGitDiff(({ area }) => actionsOf[readOnly ? "commit" : area]);
}

/** A hunk carries the version on screen, so that what the user has not seen is never staged. */
const hunkOf = ({ path, version }: PendingFile, hunk: number): Target => ({ path, version, hunk: hunk + 1 });

function FileActions({ file: { path } }: { file: PendingFile }) {
  const checkout = useCheckout();
  return useActions().map(({ verb, label, key }) => (
    <Button
      key={verb}
      look="quiet"
      aria-label={`${label} file ${path}`}
      title={`${label} (Shift ${key})`}
      onClick={() => act(checkout, verb, { path })}
    >
      {label} {verb !== "resolve" && <span className="when-wide">file</span>}
    </Button>
  ));
}

function HunkActions({ file, hunk, current }: HunkProps) {
  const checkout = useCheckout();
  const actions = useActions().filter(({ verb }) => verb !== "resolve");
  if (actions.length === 0) return null;
  return (
    <div className="hunk-actions">
      {actions.map(({ verb, label, key }) => (
        <Button
          key={verb}
          aria-label={`${label} hunk ${hunk + 1}`}
          shortcut={current ? key : undefined}
          onClick={() => act(checkout, verb, hunkOf(file, hunk))}
        >
          {label}
        </Button>
      ))}
    </div>
  );
}

function atCursor(checkout: Checkout) {
  const { diffs, cursor: wanted } = useGitDiff.get(checkout);
  const listing = listedChanges(checkout);
  const files = filesOf((typeof listing === "object" && listing.files) || [], diffs);
  const cursor = settle(files, wanted);
  return { files, cursor, file: files.find(({ path }) => path === cursor?.path) };
}

export function step(checkout: Checkout, by: 1 | -1) {
  const { files, cursor } = atCursor(checkout);
  moveGitCursor(checkout, stepped(files, cursor, by));
}

function actAtCursor(checkout: Checkout, { verb }: Action, scope: "hunk" | "file") {
  withGit(checkout, async () => {
    // An earlier key may just have changed the file.
    const shown = atCursor(checkout).file;
    if (shown) await loadGitDiff(checkout, shown);
    const { cursor, file } = atCursor(checkout);
    if (!cursor || !file) return;
    useGitDiff.set(checkout, { cursor });
    await verbs[verb](checkout, [scope === "hunk" ? hunkOf(file, cursor.hunk) : { path: file.path }]);
  }).then(() => moveGitCursor(checkout, useGitDiff.get(checkout).cursor));
}

function openAtCursor(checkout: Checkout) {
  const { cursor, file } = atCursor(checkout);
  if (!cursor || !file || file.status === "deleted") return;
  const hunk = useGitDiff.get(checkout).diffs.get(file.path)?.hunks?.[cursor.hunk];
  openFile(checkout, file.path, hunk && hunk.lines.new_start + 1);
  focusOn("editor");
}

export function keysFor(checkout: Checkout, actions: Action[]): KeyAction[] {
  const acting = actions.flatMap((action): KeyAction[] => [
    [[action.key], () => actAtCursor(checkout, action, "hunk")],
    [[`Shift+${action.key}`], () => actAtCursor(checkout, action, "file")],
  ]);
  return [...acting, [["O"], () => openAtCursor(checkout)]];
}
