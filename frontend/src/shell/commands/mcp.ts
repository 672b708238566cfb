import type { Checkout } from "../../state/checkout";
import { useMcp } from "../../state/mcp";
import { openSettings } from "../../state/overlays";
import type { Command } from "./command";

async function restartAll(checkout: Checkout) {
  const servers = useMcp.get(checkout).listed?.servers;
  if (!servers) throw new Error("there are no MCP servers; add one in Settings, under MCP");
  await Promise.all(servers.map(({ name }) => checkout.api.restartMcpServer(name)));
}

export const mcpCommands: Command[] = [
  { id: "mcp-servers", title: "MCP: Show and add servers", run: () => openSettings("mcp") },
  { id: "mcp-restart", title: "MCP: Restart all servers", run: restartAll },
];
