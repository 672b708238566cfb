import { api } from "../api";
import { type Checkout, noCheckout } from "./checkout";

/** Opens a link in the user's browser. If it leads to a sandboxed server, that port is forwarded first. */
export async function openAgentLink(checkout: Checkout, address: string) {
  await api.openLink(checkout === noCheckout ? address : await checkout.api.forwardLink(address));
}

/** Only a sandboxed terminal's localhost is the sandbox's. The user may have a server on the same port. */
export const openTerminalLink = (checkout: Checkout, terminal: { access?: string } | undefined, address: string) =>
  terminal?.access === "sandbox" ? openAgentLink(checkout, address) : api.openLink(address);
