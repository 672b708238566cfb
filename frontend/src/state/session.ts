// Which folder is open, and which of its checkouts is on screen.

import { create } from "zustand";
import { api, explain, type Folder, type Start } from "../api";
import { Checkout, noCheckout } from "./checkout";
import { loadCheckout } from "./following";
import { mayDiscardForms } from "./forms";
import { focusOn, useLayout } from "./layout";
import { ask, showError, useOverlays } from "./overlays";
import { saveState } from "./saved";
import { useSettings } from "./settings";
import { loader } from "./stores";
import { followOpenChat } from "./switching";
import { storeUnsavedNow } from "./unsaved";

interface Session {
  started: boolean;
  version: string;
  recent: Folder[];
  folder?: Folder;
  /** That of the open chat. */
  checkout: Checkout;
  /** Why the folder that was asked for is not open. */
  problem?: string;
}

export const useSession = create<Session>(() => ({ started: false, version: "", recent: [], checkout: noCheckout }));

export async function start(opening: Promise<Start>) {
  const { version, settings, recent = [], folder, problem } = await opening;
  useSettings.setState(settings, true);
  if (folder) await enter(folder);
  useSession.setState({ started: true, version, recent, problem });
}

async function enter(folder: Folder) {
  const checkout = new Checkout(folder.path);
  const refresh = () => refreshFolder(checkout).catch(showError);
  checkout.onEvent("files_changed", refresh);
  checkout.onFocus(refresh);
  checkout.onReload(refresh);
  useLayout.setState(useLayout.getInitialState(), true);
  await loadCheckout(checkout);
  await followOpenChat(checkout, (shown) => {
    const isFirst = useSession.getState().checkout.project !== checkout;
    if (isFirst) document.body.inert = false;
    useSession.setState({ checkout: shown, ...(isFirst && { folder, problem: undefined }) });
  });
  if (useLayout.getState().chat) focusOn("composer");
  restoreShell(useSession.getState().checkout).catch(showError);
}

/** A terminal pane that comes back gets a shell, and leaves the focus where it is. */
async function restoreShell(checkout: Checkout) {
  const { terminal, panelTab } = useLayout.getState();
  if (terminal && panelTab === "terminal" && (await checkout.api.terminals()).length === 0)
    await checkout.api.openTerminal(100, 24);
}

export const refreshFolder = loader(async (checkout) => {
  const folder = await checkout.project.api.folder();
  const isBack = useSession.getState().folder?.problem && !folder.problem;
  useSession.setState({ folder });
  // A folder that was removed has lost its watches.
  if (isBack) await openFolder(folder.path);
});

/** Stores drafts and unsaved text, and returns the files whose text could not be stored. */
async function keepAll(): Promise<string[]> {
  const { checkout, folder } = useSession.getState();
  const keep = (each: Checkout) =>
    saveState(each)
      .catch(showError)
      .then(() => storeUnsavedNow(each));
  return folder ? (await Promise.all([...checkout.all].map(keep))).flat() : [];
}

/** Asks first if leaving would lose unsaved text or end running work. */
async function mayLeave(title: string, confirm: string): Promise<boolean> {
  const { checkout, folder } = useSession.getState();
  const notStored = await keepAll();
  const text = "The unsaved edits to these files could not be kept for the next start, and would be lost.";
  if (notStored.length > 0 && !(await ask({ title, text, items: notStored, confirm: "Discard my edits" })))
    return false;
  const items = folder ? await checkout.api.activity() : [];
  return (
    items.length === 0 || ask({ title, text: "These commands are still running, and will be stopped.", items, confirm })
  );
}

/** Makes Go close the folder, and shows the next one. The page accepts no input meanwhile, because none could be stored. */
async function changeFolder(change: () => Promise<Folder | undefined>) {
  if (document.body.inert) return;
  document.body.inert = true;
  try {
    await keepAll();
    const { checkout, folder } = useSession.getState();
    const changing = change();
    await (folder ? checkout.project.closeAfter(changing) : changing);
    useOverlays.getState().question?.answer(false);
    useOverlays.setState({ toasts: [], dialog: undefined });
    const next = await changing;
    if (next) await enter(next);
    else useSession.setState({ folder: undefined, checkout: noCheckout });
  } finally {
    document.body.inert = false;
  }
}

export async function openFolder(path: string) {
  const open = () => changeFolder(() => api.openFolder(path));
  if (!useSession.getState().folder) await open().catch((error) => useSession.setState({ problem: explain(error) }));
  else if (await mayLeave("Leave this folder?", "Stop and leave")) await open();
}

export async function chooseFolder() {
  const path = await api.chooseFolder();
  if (path) await openFolder(path);
}

export async function closeFolder() {
  if (!(await mayLeave("Close this folder?", "Stop and close"))) return;
  // Go releases the folder even if closing it fails.
  const gone = () => undefined;
  // The recent folders are read first, or the list would reorder under the pointer.
  const readRecent = () => start(api.start());
  await changeFolder(() => api.closeFolder().finally(readRecent).then(gone, gone));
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
