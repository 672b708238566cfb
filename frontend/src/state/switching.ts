// Keeps the open chat's checkout on screen. A worktree's stores stay once it has been shown, so going back is instant.
import type { Worktree } from "../api";
import { useChats } from "./chatStores";
import { Checkout } from "./checkout";
import { soon } from "./coalesce";
import { bringForward, loadCheckout } from "./following";
import { showError } from "./overlays";
import { perCheckout } from "./stores";
import { outdateWork, useWorktrees, worktreeOf } from "./worktrees";

const recountMs = 1000;

/** By path, the checkouts of worktrees that are ready or on their way. */
const openings = perCheckout(() => new Map<string, Promise<Checkout>>());
const loaded = new WeakSet<Checkout>();

/** A worktree's checkout, ready to be shown. */
export function checkoutOf({ project }: Checkout, { name, path }: Worktree): Promise<Checkout> {
  async function open() {
    await project.api.openCheckout(path);
    const checkout = new Checkout(path, project);
    checkout.hidden = true;
    checkout.onClose(() => openings(project).delete(path));
    const outdate = () => outdateWork(project, name);
    checkout.onEvent(
      "files_changed",
      soon(outdate, () => recountMs),
    );
    await loadCheckout(checkout);
    loaded.add(checkout);
    return checkout;
  }
  if (!openings(project).has(path)) {
    const opening = open();
    opening.catch(() => openings(project).delete(path));
    openings(project).set(path, opening);
  }
  return openings(project).get(path) as Promise<Checkout>;
}

function isUsable(project: Checkout, { name, removed }: Worktree) {
  return !removed && useWorktrees.get(project).busy[name] !== "Removing";
}

/** A chat whose worktree has been removed shows the folder itself. It settles once the first checkout is shown. */
export function followOpenChat(project: Checkout, show: (checkout: Checkout) => void): Promise<void> {
  let wanted: string | undefined;
  let shown: Checkout | undefined;
  let watching = new AbortController();

  function present(checkout: Checkout) {
    if (checkout === shown) return;
    shown = checkout;
    watching.abort();
    watching = new AbortController();
    // It ends with an error when the worktree is removed, which the list then shows.
    if (checkout !== project)
      checkout
        .apiWith({ signal: watching.signal })
        .keepAwake()
        .catch(() => {});
    bringForward(checkout);
    show(checkout);
  }

  async function follow() {
    const worktree = worktreeOf(project, useChats.get(project).active);
    const { path } = worktree && isUsable(project, worktree) ? worktree : project;
    const usable = useWorktrees.get(project).list.filter((each) => isUsable(project, each));
    for (const checkout of project.all) {
      if (checkout === project || usable.some((each) => each.path === checkout.path)) continue;
      if (checkout === shown) present(project);
      checkout.close();
    }
    if (path === wanted) return;
    wanted = path;
    // Waiting for one that is ready would have the chat drawn twice.
    const ready = [...project.all].find((each) => each.path === path && (each === project || loaded.has(each)));
    const checkout = ready ?? (worktree && (await checkoutOf(project, worktree).catch(showError))) ?? project;
    if (path === wanted) present(checkout);
  }

  useChats.subscribe(project, follow);
  useWorktrees.subscribe(project, follow);
  project.onClose(() => watching.abort());
  return follow();
}
