// Loads a checkout's stores, and keeps them in sync with its events.

import { type Event, onEvents } from "../api";
import { noteUnseen } from "./agents";
import { keptChats } from "./chatStores";
import { activeChat, freshChat, refreshChats, selectChat, useChats } from "./chats";
import type { Checkout } from "./checkout";
import { refreshCommentPlaces } from "./commentPlaces";
import { followCandidates, refreshCandidates } from "./comparisons";
import { reportDamagedData } from "./errorLog";
import { followFindings } from "./findings";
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
import { followSplit } from "./split";
import { loadSteering } from "./steering";
import { perCheckout } from "./stores";
import { followVisits } from "./tabs";
import { followTerminal, loadTerminals } from "./terminals";
import { transcriptOf } from "./transcript";
import { followFiles } from "./tree";
import { restoreUnsaved } from "./unsaved";
import { followWorktrees, refreshWorktrees, worktreeOf } from "./worktrees";

/** The window is drawn once, whole, unless its chat or files take longer than this. */
const viewsTimeoutMs = 100;

const followers = [
  reportDamagedData,
  followFindings,
  followGit,
  followIndex,
  followMcp,
  followMoves,
  followProblems,
  followReview,
  followVisits,
  followSplit,
];

/** Settles when the checkout is ready to be shown. */
export async function loadCheckout(checkout: Checkout) {
  for (const start of followers) start(checkout);
  const isProject = checkout === checkout.project;
  if (isProject) followProject(checkout);
  checkout.onFocus(() => Promise.all([refreshReview(checkout), refreshTrust(checkout)]).catch(showError));
  await Promise.all([restoreState(checkout).catch(showError), isProject && refreshLists(checkout)]);
  const chat = isProject && (await chatToShow(checkout).catch(showError));
  const views = Promise.all([chat && selectChat(checkout, chat), reloadViews(checkout)]).catch(showError);
  firstFrame.then(() => loadGuard(checkout));
  await Promise.all([
    restoreUnsaved(checkout).catch(showError),
    Promise.race([views, new Promise((late) => setTimeout(late, viewsTimeoutMs))]),
  ]);
}

const refreshLists = (project: Checkout) =>
  Promise.all([refreshChats(project), refreshWorktrees(project), refreshCandidates(project)]).catch(showError);

async function chatToShow(checkout: Checkout): Promise<string> {
  const chats = useChats.get(checkout);
  const isKnown =
    activeChat(chats) || (chats.active && (chats.active === chats.fresh || worktreeOf(checkout, chats.active)));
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

/** One stream has the events of all a project's checkouts. */
function followProject(project: Checkout) {
  let lastSeq: number | undefined;
  const stop = onEvents(project.path, (batch) => {
    if (lastSeq !== undefined && batch[0]?.seq !== lastSeq + 1) reload(project);
    lastSeq = batch.at(-1)?.seq;
    follow(project, batch);
  });
  project.onClose(stop);
  followWorktrees(project);
  followCandidates(project);
  project.onFocus(() => catchUp(project));
}

/** For when events were missed. */
function reload(project: Checkout) {
  selectChat(project, useChats.get(project).active);
  for (const checkout of project.all) {
    reloadViews(checkout);
    refreshTrust(checkout).catch(showError);
  }
  catchUp(project);
}

/** Picks up what the command line or an editor did while the window was in the background. */
function catchUp(project: Checkout) {
  const before = activeChat(useChats.get(project));
  Promise.all([refreshLists(project), refreshSettings()]).then(() => {
    const now = activeChat(useChats.get(project));
    if (now && now.id === before?.id && now.updated_ms !== before.updated_ms && !now.running)
      selectChat(project, now.id);
  }, showError);
}

const costing: Event["type"][] = ["call_ended", "turn_started", "turn_ended"];

/** Every checkout receives these. Any other event is for the checkout that it names, or else for the project's own. */
const forAll: Event["type"][] = ["turn_ended", "settings_changed", "mcp_changed", "mcp_logged", "agent_changed"];

function follow(project: Checkout, batch: Event[]) {
  const { active } = useChats.get(project);
  for (const chat of keptChats(project).keys()) transcriptOf(project, chat).follow(batch);
  for (const event of batch) {
    if (event.chat === active && costing.includes(event.type)) loadSpending(project, active);
    if (event.type === "chats_changed") refreshChats(project).catch(showError);
    if (event.type === "settings_changed") refreshSettings().catch(showError);
    if (event.type === "steering_changed") loadSteering(project, active).catch(showError);
    notifyOf(project, event);
    noteUnseen(project, event);
    for (const checkout of project.all)
      if (forAll.includes(event.type) || checkout.path === (event.checkout ?? project.path)) deliver(checkout, event);
  }
}

/** These events only refresh views, which a hidden worktree defers until it is shown. */
const refreshing: Event["type"][] = ["files_changed", "git_changed", "review_changed", "problems_changed"];
const putOff = perCheckout(() => new Map<Event["type"], Event>());
const maxPathsPutOff = 1000;

function deliver(checkout: Checkout, event: Event) {
  if (checkout.hidden && checkout !== checkout.project && refreshing.includes(event.type)) {
    const earlier = putOff(checkout).get(event.type) ?? event;
    const paths = earlier.paths && event.paths && [...new Set([...earlier.paths, ...event.paths])];
    putOff(checkout).set(event.type, { ...event, paths: paths && paths.length <= maxPathsPutOff ? paths : undefined });
    return;
  }
  if (event.type === "files_changed") {
    followFiles(checkout, event.paths);
    refreshCommentPlaces(checkout);
  }
  followTerminal(checkout, event);
  followTrust(checkout, event);
  checkout.tell(event);
}

/** Hides the project's other checkouts, and brings this one up to date. */
export function bringForward(checkout: Checkout) {
  for (const other of checkout.all) other.hidden = other !== checkout;
  for (const event of putOff(checkout).values()) deliver(checkout, event);
  putOff(checkout).clear();
}
