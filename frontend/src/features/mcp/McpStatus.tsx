import "./mcp.css";
import { Plug } from "lucide-react";
import type { McpState } from "../../api";
import { useMcp } from "../../state/mcp";
import { openSettings } from "../../state/overlays";
import { count } from "../../ui/format";

/** The status bar item for the MCP servers, if any is on. */
export function McpStatus() {
  const { servers = [], problems = [] } = useMcp((mcp) => mcp.listed) ?? {};
  const among = (...states: McpState[]) => servers.filter(({ state }) => states.includes(state)).length;
  const [ready, starting, waiting] = [among("ready"), among("starting"), among("needs_sign_in")];
  const failed = among("failed", "invalid") + problems.length;
  const parts = [
    ready > 0 && count(ready, "server"),
    starting > 0 && `${starting} starting`,
    waiting > 0 && `${waiting} not signed in`,
    failed > 0 && `${failed} failed`,
  ].filter(Boolean);
  if (parts.length === 0) return null;
  return (
    <button type="button" className="row mcp-status" onClick={() => openSettings("mcp")}>
      <Plug className={waiting + failed > 0 ? "accent" : undefined} />
      MCP: {parts.join(", ")}
    </button>
  );
}
