// Which folder is open, and keeping every store in step with it.
import { create } from "zustand";
import { api, type Event, explain, type Folder, onEvents, type Start } from "../api";
import { activeChat, freshChat, refreshChats, selectChat, useChats } from "./chats";
import { coalesce } from "./coalesce";
import { refreshCommentPlaces } from "./commentPlaces";
import { feed, reloadFollowers } from "./feed";
import { mayDiscardForms } from "./forms";
import { followTrust, loadGuard, refreshTrust } from "./guard";
import { focusOn, useLayout } from "./layout";
import { leaveFolder } from "./leaving";
import { notifyOf } from "./notifications";
import { firstFrame } from "./opening";
import { ask, showError } from "./overlays";
import { refreshReview } from "./review";
import { restoreState, saveState } from "./saved";
import { refreshSettings, useSettings } from "./settings";
import { followSpending } from "./spending";
import { loadSteering } from "./steering";
import { followTerminal, loadTerminals } from "./terminals";
import { followTranscript } from "./transcript";
import { followFiles } from "./tree";
import { restoreUnsaved, storeUnsavedNow } from "./unsaved";

interface Session {
  started: boolean;
  version: string;
  recent: Folder[];
  folder?: Folder;
  /** Why the folder that was asked for is not open. */
  problem?: string;
}

export const useSession = create<Session>(() => ({ started: false, version: "", recent: [] }));

export async function start(opening: Promise<Start>) {
  const { version, settings, recent = [], folder, problem } = await opening;
  useSettings.setState(settings, true);
  if (folder) await enter(folder);
  useSession.setState({ started: true, version, recent, problem });
}

/** The window is drawn once, whole, unless its chat or files take longer than this. */
const viewsPatienceMs = 100;

async function chatToShow(): Promise<string> {
  const chats = useChats.getState();
  const isKnown = activeChat(chats) || (chats.active && chats.active === chats.fresh);
  return isKnown ? chats.active : (chats.list[0]?.id ?? (await freshChat()));
}

async function enter(folder: Folder) {
  onEvents(folder.path, follow);
  await Promise.all([restoreState().catch(showError), refreshChats().catch(showError)]);
  const views = Promise.all([selectChat(await chatToShow()), reloadViews()]).catch(showError);
  firstFrame.then(loadGuard);
  await Promise.all([
    restoreUnsaved().catch(showError),
    Promise.race([views, new Promise((late) => setTimeout(late, viewsPatienceMs))]),
  ]);
  useSession.setState({ folder, problem: undefined });
  if (useLayout.getState().chat) focusOn("composer");
  restoreShell().catch(showError);
  window.addEventListener("focus", catchUp);
}

/** A terminal pane that comes back gets a shell, and leaves the focus where it is. */
async function restoreShell() {
  const { terminal, panelTab } = useLayout.getState();
  if (terminal && panelTab === "terminal" && (await api.terminals()).length === 0) await api.openTerminal(100, 24);
}

const refreshFolder = coalesce(async () => {
  const folder = await api.folder();
  const isBack = useSession.getState().folder?.problem && !folder.problem;
  useSession.setState({ folder });
  // A folder that was removed has lost its watches.
  if (isBack) await openFolder(folder.path);
});

function reloadViews() {
  const files = followFiles();
  refreshReview();
  refreshCommentPlaces();
  loadTerminals().catch(showError);
  firstFrame.then(reloadFollowers);
  return files;
}

/** Picks up what the command line or an editor did while the window was in the background. */
export function catchUp() {
  const before = activeChat(useChats.getState());
  Promise.all([refreshChats(), refreshFolder(), refreshSettings(), refreshReview(), refreshTrust()]).then(() => {
    const now = activeChat(useChats.getState());
    if (now && now.id === before?.id && now.updated_ms !== before.updated_ms && !now.running) selectChat(now.id);
  }, showError);
}

let lastSeq: number | undefined;

function follow(batch: Event[]) {
  const missedSome = lastSeq !== undefined && batch[0]?.seq !== lastSeq + 1;
  lastSeq = batch.at(-1)?.seq;
  if (missedSome) {
    selectChat(useChats.getState().active);
    reloadViews();
    catchUp();
  }
  followTranscript(batch);
  followSpending(batch);
  for (const event of batch) {
    if (event.type === "chats_changed") refreshChats().catch(showError);
    if (event.type === "steering_changed") loadSteering(useChats.getState().active);
    if (event.type === "review_changed") refreshReview();
    if (event.type === "files_changed") {
      followFiles(event.paths);
      refreshCommentPlaces();
      refreshFolder().catch(showError);
    }
    followTerminal(event);
    followTrust(event);
    notifyOf(event);
    feed(event);
  }
}

/** Keeps drafts and unsaved text, and asks first if leaving would lose either or end running work. */
async function mayLeave(title: string, confirm: string): Promise<boolean> {
  await saveState().catch(showError);
  const unkept = await storeUnsavedNow();
  const text = "The unsaved edits to these files could not be kept for the next start, and would be lost.";
  if (unkept.length > 0 && !(await ask({ title, text, items: unkept, confirm: "Discard my edits" }))) return false;
  const items = await api.activity();
  return items.length === 0 || ask({ title, text: "These are still running, and will be stopped.", items, confirm });
}

export async function openFolder(path: string) {
  if (useSession.getState().folder) {
    if (!(await mayLeave("Leave this folder?", "Stop and leave"))) return;
    return leaveFolder(() => api.openFolder(path));
  }
  await api.openFolder(path).then(enter, (error) => useSession.setState({ problem: explain(error) }));
}

export async function chooseFolder() {
  const path = await api.chooseFolder();
  if (path) await openFolder(path);
}

export async function closeFolder() {
  if (!(await mayLeave("Close this folder?", "Stop and close"))) return;
  // Go lets go of the folder even if closing it fails.
  await leaveFolder(() => api.closeFolder().catch(() => undefined));
}

export async function forgetFolder(path: string) {
  await api.forget(path);
  useSession.setState(({ recent }) => ({
    recent: recent.filter((folder) => folder.path !== path),
    problem: undefined,
  }));
}

export async function quit() {
  const may = (await mayLeave("Quit Bottega?", "Stop and quit")) && (await mayDiscardForms());
  await (may ? api.quit() : api.cancelQuit());
}
