// Drafts, tabs and layout, kept with the workspace from one start to the next.
import type { Comment } from "../api";
import { useChats } from "./chats";
import type { Checkout } from "./checkout";
import { soon } from "./coalesce";
import { type Drafts, useDrafts } from "./drafts";
import { type DiffTab, diffTab, restoreDiffTab } from "./gitDiff";
import { type Layout, useLayout } from "./layout";
import { showError } from "./overlays";
import { type PreviewTab, previewTab, restorePreviewTab, usePreview } from "./preview";
import { loader, perCheckout } from "./stores";
import { editorState, type LineRange, type Split, useTabs } from "./tabs";
import { useTree } from "./tree";

const version = 2;
const pauseMs = 300;

interface Saved {
  version: number;
  /** The layout, the chats and the drafts are the project's, and absent for a worktree. */
  layout?: Layout;
  tabs: {
    files: string[];
    active: string | null;
    wrap?: boolean;
    moves?: [string, string][];
    split?: Split;
    blame?: boolean;
    /** The cursor's line in the active file. */
    reveal?: LineRange;
  };
  chats?: { active: string; fresh: string };
  /** In version 1 the comments are one list, of no chat. */
  drafts?: Omit<Drafts, "comments"> & { comments: Drafts["comments"] | Comment[] };
  expanded: string[];
  gitDiff?: DiffTab;
  preview?: PreviewTab;
}

function current(checkout: Checkout): string {
  const { files, active, wrap, moves, split, blame } = useTabs.get(checkout);
  const line = editorState(checkout).cursor?.start_line;
  const reveal: LineRange | undefined = line
    ? { start: line, end: line, columns: [1, 1] }
    : useTabs.get(checkout).reveal;
  const chats = useChats.get(checkout);
  const saved: Saved = {
    version,
    ...(checkout === checkout.project && {
      layout: useLayout.getState(),
      chats: { active: chats.active, fresh: chats.fresh },
      drafts: useDrafts.get(checkout),
    }),
    tabs: { files, active, wrap, moves, split, blame, reveal },
    expanded: useTree.get(checkout).expanded,
    gitDiff: diffTab(checkout),
    preview: previewTab(checkout),
  };
  return JSON.stringify(saved);
}

/** The text is absent until the stored state has been read. */
const written = perCheckout<{ state?: string }>(() => ({}));

export const saveState = loader(async (checkout) => {
  const [state, last] = [current(checkout), written(checkout)];
  if (last.state === undefined || state === last.state) return;
  await checkout.api.setWindowState(state);
  last.state = state;
});

export async function restoreState(checkout: Checkout) {
  const stored = await checkout.api.windowState();
  if (stored) {
    const saved: Saved = JSON.parse(stored);
    if (saved.version > version) {
      throw new Error(
        "A newer version of Bottega saved this folder's drafts and layout. Update Bottega to get them back.",
      );
    }
    const { layout, chats, drafts } = saved;
    if (checkout === checkout.project && layout && chats && drafts) {
      useLayout.setState(layout);
      useChats.set(checkout, chats);
      const byChat = Array.isArray(drafts.comments) ? { [chats.active]: drafts.comments } : drafts.comments;
      useDrafts.set(checkout, { ...drafts, comments: byChat });
    }
    useTabs.set(checkout, saved.tabs);
    useTree.set(checkout, { expanded: saved.expanded });
    if (saved.gitDiff) restoreDiffTab(checkout, saved.gitDiff);
    if (saved.preview) restorePreviewTab(checkout, saved.preview);
  }
  written(checkout).state = current(checkout);
  const saveSoon = soon(
    () => saveState(checkout).catch(showError),
    () => pauseMs,
  );
  checkout.onClose(useLayout.subscribe(saveSoon));
  for (const store of [useTabs, useChats, useDrafts, useTree, usePreview]) store.subscribe(checkout, saveSoon);
}
