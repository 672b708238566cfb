// Drafts, tabs and layout, kept with the workspace from one start to the next.
import { api, type Comment } from "../api";
import { useChats } from "./chats";
import { coalesce } from "./coalesce";
import { type Drafts, useDrafts } from "./drafts";
import { type DiffTab, diffTab, restoreDiffTab } from "./gitDiff";
import { type Layout, useLayout } from "./layout";
import { showError } from "./overlays";
import { useTabs } from "./tabs";
import { useTree } from "./tree";

const version = 2;
const pauseMs = 300;

interface Saved {
  version: number;
  layout: Layout;
  tabs: { files: string[]; active: string | null; wrap?: boolean; moves?: [string, string][] };
  chats: { active: string; fresh: string };
  /** In version 1 the comments are one list, of no chat. */
  drafts: Omit<Drafts, "comments"> & { comments: Drafts["comments"] | Comment[] };
  expanded: string[];
  gitDiff?: DiffTab;
}

function current(): string {
  const { files, active, wrap, moves } = useTabs.getState();
  const chats = useChats.getState();
  const saved: Saved = {
    version,
    layout: useLayout.getState(),
    tabs: { files, active, wrap, moves },
    chats: { active: chats.active, fresh: chats.fresh },
    drafts: useDrafts.getState(),
    expanded: useTree.getState().expanded,
    gitDiff: diffTab(),
  };
  return JSON.stringify(saved);
}

/** Absent while saving is off. */
let written: string | undefined;

export const saveState = coalesce(async () => {
  const state = current();
  if (written === undefined || state === written) return;
  await api.setWindowState(state);
  written &&= state;
});

export async function withoutSaving(work: () => Promise<void>) {
  const before = written;
  written = undefined;
  try {
    await work();
  } finally {
    written = before;
  }
}

export async function restoreState() {
  const stored = await api.windowState();
  if (stored) {
    const saved: Saved = JSON.parse(stored);
    if (saved.version > version) {
      throw new Error(
        "A newer version of Bottega saved this folder's drafts and layout. Update Bottega to get them back.",
      );
    }
    useLayout.setState(saved.layout);
    useTabs.setState(saved.tabs);
    useChats.setState(saved.chats);
    const { comments } = saved.drafts;
    const byChat = Array.isArray(comments) ? { [saved.chats.active]: comments } : comments;
    useDrafts.setState({ ...saved.drafts, comments: byChat });
    useTree.setState({ expanded: saved.expanded });
    if (saved.gitDiff) restoreDiffTab(saved.gitDiff);
  }
  written = current();
  let timer: number | undefined;
  const saveSoon = () => {
    if (timer !== undefined) return;
    timer = window.setTimeout(() => {
      timer = undefined;
      saveState().catch(showError);
    }, pauseMs);
  };
  for (const store of [useLayout, useTabs, useChats, useDrafts, useTree]) store.subscribe(saveSoon);
}
