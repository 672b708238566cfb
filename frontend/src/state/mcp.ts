// The open folder's MCP servers.

import { explain, type McpServers } from "../api";
import type { Checkout } from "./checkout";
import { useGuard } from "./guard";
import { checkoutStore, loader } from "./stores";

interface Mcp {
  listed?: McpServers;
  /** Why they could not be listed. */
  failure?: string;
}

export const useMcp = checkoutStore<Mcp>(() => ({}));

export const refreshMcp = loader(async (checkout) => {
  if (!checkout.path) return;
  try {
    useMcp.set(checkout, { listed: await checkout.api.mcpServers(), failure: undefined });
  } catch (error) {
    useMcp.set(checkout, { failure: explain(error) });
  }
});

export function followMcp(checkout: Checkout) {
  checkout.onEvent("mcp_changed", () => refreshMcp(checkout));
  checkout.onReload(() => refreshMcp(checkout));
  // A server's script may be any file, and a change to it ends the trust.
  useGuard.subscribe(checkout, ({ trust }, { trust: old }) => {
    if (trust?.fingerprint !== old?.fingerprint || trust?.trusted !== old?.trusted) refreshMcp(checkout);
  });
}
