// Which browser the Preview tab shows. What is in it stays with the view, since nothing follows it while that is hidden.
import type { Terminal } from "../api";
import type { Checkout } from "./checkout";
import { showError } from "./overlays";
import { checkoutStore } from "./stores";
import { showAppTab, useTabs } from "./tabs";

export type Device = "fill" | "tablet" | "phone";

interface Preview {
  /** The subagent whose browser is shown, in place of the user's own. */
  agent?: { chat: string; title: string };
  /** An address that the view has yet to open. */
  wanted?: string;
  /** What has been typed into the address bar and not yet entered. */
  typed?: string;
  /** The last web address in the user's own browser. After a restart it is offered, since its server has usually stopped. */
  last?: string;
  device: Device;
  /** Present while the user has taken the subagent's browser over. Aborting it hands that back. */
  hold?: AbortController;
}

export const usePreview = checkoutStore<Preview>(() => ({ device: "fill" }));

/** The ports on which the terminals' commands listen, those of the latest terminal first. */
export const portsOf = (terminals: Terminal[]) => [
  ...new Set(terminals.toReversed().flatMap(({ ports }) => ports ?? [])),
];

function show(checkout: Checkout, agent?: Preview["agent"]) {
  if (agent?.chat !== usePreview.get(checkout).agent?.chat) {
    handBack(checkout);
    usePreview.set(checkout, { agent, typed: undefined, wanted: undefined });
  }
  showAppTab(checkout);
}

/** Shows the user's own browser, as it was or at a port. */
export function openPreview(checkout: Checkout, port?: number) {
  show(checkout);
  if (port) usePreview.set(checkout, { wanted: `http://localhost:${port}` });
}

export interface PreviewTab extends Pick<Preview, "last" | "device"> {
  inFront: boolean;
}

/** What is saved of the tab. A subagent's browser does not outlast the window. */
export function previewTab(checkout: Checkout): PreviewTab | undefined {
  const { app } = useTabs.get(checkout);
  const { agent, last, device } = usePreview.get(checkout);
  return app && (last || !agent) ? { ...app, last, device } : undefined;
}

export function restorePreviewTab(checkout: Checkout, { inFront, last, device }: PreviewTab) {
  usePreview.set(checkout, { last, device });
  useTabs.set(checkout, { app: { inFront } });
}

export const watchAgent = (checkout: Checkout, chat: string, title: string) => show(checkout, { chat, title });

export function takeOver(checkout: Checkout) {
  const { agent, hold: held } = usePreview.get(checkout);
  if (!agent || held) return;
  const hold = new AbortController();
  usePreview.set(checkout, { hold });
  checkout
    .apiWith({ signal: hold.signal })
    .takeOverPreview(agent.chat)
    .catch((error) => {
      if (hold.signal.aborted) return;
      handBack(checkout);
      showError(error);
    });
}

export function handBack(checkout: Checkout) {
  usePreview.get(checkout).hold?.abort();
  usePreview.set(checkout, { hold: undefined });
}

export function closePreview(checkout: Checkout) {
  handBack(checkout);
  usePreview.set(checkout, { agent: undefined, wanted: undefined });
  useTabs.set(checkout, { app: undefined });
  checkout.inOrder("preview", () => checkout.api.closePreview()).catch(showError);
}
