import { useCheckout } from "../../state/checkout";
import "./mcp.css";
import "../settings/settings.css";
import { Plug, Plus } from "lucide-react";
import { useEffect, useState } from "react";
import { draftsUnder } from "../../state/forms";
import { refreshMcp, useMcp } from "../../state/mcp";
import { useSession } from "../../state/session";
import { Button } from "../../ui/Button";
import { Empty, Loading, Notice } from "../../ui/Status";
import { ServerForm, serverInSettings } from "./ServerForm";
import { ServerRow } from "./ServerRow";

export default function McpPage() {
  const hasFolder = useSession((session) => session.folder !== undefined);
  if (hasFolder) return <Servers />;
  return <Empty icon={Plug} title="No folder is open" hint="Open one to add and run MCP servers." />;
}

function Servers() {
  const checkout = useCheckout();
  const { listed, failure } = useMcp();
  const [edited, setEdited] = useState(draftsUnder("mcp/server ").at(0));
  useEffect(() => void refreshMcp(checkout), []);
  if (failure) return <Notice tone="error">{failure} Open the folder again.</Notice>;
  if (!listed) return <Loading />;
  if (edited !== undefined) {
    return <ServerForm edited={edited} server={serverInSettings(listed, edited)} onDone={() => setEdited(undefined)} />;
  }
  const { servers = [], shadowed = [], problems = [] } = listed;
  const add = (
    <Button onClick={() => setEdited("")}>
      <Plus /> Add a server
    </Button>
  );
  return (
    <div className="mcp-page">
      {problems.map((problem) => (
        <Notice key={problem} tone="error">
          {problem}
        </Notice>
      ))}
      {servers.length === 0 ? (
        <Empty
          icon={Plug}
          title="No MCP servers yet"
          hint="They give the agent tools for databases, trackers and other services. Add one here, or in .cursor/mcp.json."
        >
          {add}
        </Empty>
      ) : (
        <>
          <div className="row">
            <p className="grow dim">This folder's chats share these servers.</p>
            {add}
          </div>
          {servers.map((server) => (
            <ServerRow key={server.name} server={server} onEdit={() => setEdited(server.name)} />
          ))}
          {shadowed.map((server) => (
            <ServerRow
              key={server.file + server.name}
              server={server}
              shadowedBy={servers.find(({ name }) => name === server.name)}
              onEdit={() => setEdited(server.name)}
            />
          ))}
        </>
      )}
    </div>
  );
}
