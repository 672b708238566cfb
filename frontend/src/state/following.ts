// Loads a checkout's stores, and keeps them in step with its events.
import { type Event, onEvents } from "../api";
import { noteUnseen } from "./agents";
import { keptChats } from "./chatStores";
import { activeChat, freshChat, refreshChats, selectChat, useChats } from "./chats";
import type { Checkout } from "./checkout";
import { refreshCommentPlaces } from "./commentPlaces";
import { followDamage } from "./faults";
import { followGit } from "./git";
import { followTrust, loadGuard, refreshTrust } from "./guard";
import { followMcp } from "./mcp";
import { followMoves } from "./moves";
import { notifyOf } from "./notifications";
import { firstFrame } from "./opening";
import { showError } from "./overlays";
import { followProblems } from "./problems";
import { followReview, refreshReview } from "./review";
import { restoreState } from "./saved";
import { followIndex } from "./searchIndex";
import { refreshSettings } from "./settings";
import { loadSpending } from "./spending";
import { loadSteering } from "./steering";
import { followVisits } from "./tabs";
import { followTerminal, loadTerminals } from "./terminals";
import { transcriptOf } from "./transcript";
import { followFiles } from "./tree";
import { restoreUnsaved } from "./unsaved";

/** The window is drawn once, whole, unless its chat or files take longer than this. */
const viewsPatienceMs = 100;

const followers = [
  followDamage,
  followGit,
  followIndex,
  followMcp,
  followMoves,
  followProblems,
  followReview,
  followVisits,
];

/** Settles when the checkout is ready to be shown. */
export async function loadCheckout(checkout: Checkout) {
  for (const start of followers) start(checkout);
  let lastSeq: number | undefined;
  const stop = onEvents(checkout.path, (batch) => {
    if (lastSeq !== undefined && batch[0]?.seq !== lastSeq + 1) reload(checkout);
    lastSeq = batch.at(-1)?.seq;
    follow(checkout, batch);
  });
  checkout.onClose(stop);
  checkout.onFocus(() => catchUp(checkout));
  await Promise.all([restoreState(checkout).catch(showError), refreshChats(checkout).catch(showError)]);
  const chat = checkout === checkout.project && (await chatToShow(checkout).catch(showError));
  const views = Promise.all([chat && selectChat(checkout, chat), reloadViews(checkout)]).catch(showError);
  firstFrame.then(() => loadGuard(checkout));
  await Promise.all([
    restoreUnsaved(checkout).catch(showError),
    Promise.race([views, new Promise((late) => setTimeout(late, viewsPatienceMs))]),
  ]);
}

async function chatToShow(checkout: Checkout): Promise<string> {
  const chats = useChats.get(checkout);
  const isKnown = activeChat(chats) || (chats.active && chats.active === chats.fresh);
  return isKnown ? chats.active : (chats.list[0]?.id ?? (await freshChat(checkout)));
}

function reloadViews(checkout: Checkout) {
  const files = followFiles(checkout);
  refreshReview(checkout);
  refreshCommentPlaces(checkout);
  loadTerminals(checkout).catch(showError);
  firstFrame.then(() => checkout.tell("reload"));
  return files;
}

/** For when events were missed. */
function reload(checkout: Checkout) {
  selectChat(checkout, useChats.get(checkout).active);
  reloadViews(checkout);
  catchUp(checkout);
}

/** Picks up what the command line or an editor did while the window was in the background. */
function catchUp(checkout: Checkout) {
  const before = activeChat(useChats.get(checkout));
  Promise.all([refreshChats(checkout), refreshSettings(), refreshReview(checkout), refreshTrust(checkout)]).then(() => {
    const now = activeChat(useChats.get(checkout));
    if (now && now.id === before?.id && now.updated_ms !== before.updated_ms && !now.running)
      selectChat(checkout, now.id);
  }, showError);
}

const costing: Event["type"][] = ["call_ended", "turn_started", "turn_ended"];

function follow(checkout: Checkout, batch: Event[]) {
  const { active } = useChats.get(checkout);
  for (const chat of keptChats(checkout).keys()) transcriptOf(checkout, chat).follow(batch);
  for (const event of batch) {
    if (event.chat === active && costing.includes(event.type)) loadSpending(checkout, active);
    if (event.type === "chats_changed") refreshChats(checkout).catch(showError);
    if (event.type === "settings_changed") refreshSettings().catch(showError);
    if (event.type === "steering_changed") loadSteering(checkout, active).catch(showError);
    if (event.type === "files_changed") {
      followFiles(checkout, event.paths);
      refreshCommentPlaces(checkout);
    }
    followTerminal(checkout, event);
    followTrust(checkout, event);
    notifyOf(checkout, event);
    noteUnseen(checkout, event);
    checkout.tell(event);
  }
}
