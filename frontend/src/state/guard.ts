// What protects the user in the open folder: the sandbox, and trust in the folder's own programs.
import type { Event, Sandbox, Trust } from "../api";
import type { Checkout } from "./checkout";
import { showError } from "./overlays";
import { checkoutStore, loader } from "./stores";

interface Guard {
  sandbox?: Sandbox;
  trust?: Trust;
  /** The fingerprint on which the user has put off answering. */
  putOff?: string;
}

export const useGuard = checkoutStore<Guard>(() => ({}));

export const refreshTrust = loader(async (checkout) => useGuard.set(checkout, { trust: await checkout.api.trust() }));

export function loadGuard(checkout: Checkout) {
  checkout.api.sandbox().then((sandbox) => useGuard.set(checkout, { sandbox }), showError);
  refreshTrust(checkout).catch(showError);
}

export function setTrust(checkout: Checkout, { fingerprint }: Trust, trusted: boolean) {
  checkout.api
    .setTrust(fingerprint, trusted)
    .catch(showError)
    .then(() => Promise.all([...checkout.all].map(refreshTrust)))
    .catch(showError);
}

export function followTrust(checkout: Checkout, { type, paths }: Event) {
  // A definition may name any file as its script.
  const matters = !paths || useGuard.get(checkout).trust?.programs || paths.some((path) => path.startsWith(".cursor"));
  if (type === "turn_ended" || type === "agent_changed" || (type === "files_changed" && matters))
    refreshTrust(checkout).catch(showError);
}
