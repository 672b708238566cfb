import { PanelBottom, PanelLeft, PanelRight, Search, Settings } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import { GuardStatus } from "../features/approvals/GuardStatus";
import { IndexStatus } from "../features/index/IndexStatus";
import { McpStatus } from "../features/mcp/McpStatus";
import { PredictionStatus } from "../features/prediction/PredictionStatus";
import { PreviewStatus } from "../features/preview/PreviewStatus";
import { ProblemsStatus } from "../features/problems/ProblemsStatus";
import { CheckoutName } from "../features/worktrees/CheckoutName";
import { needsUser } from "../state/agents";
import { openChat, useChats } from "../state/chats";
import { useCheckout } from "../state/checkout";
import { useFileDetails } from "../state/fileDetails";
import { useLayout } from "../state/layout";
import { useSession } from "../state/session";
import { canStop, showTerminal, useTerminals } from "../state/terminals";
import { IconButton } from "../ui/Button";
import { count } from "../ui/format";
import { shortcutLabel } from "../ui/keys";
import { commands, runCommand } from "./commands";

function commandProps(id: string) {
  return { shortcut: commands.find((command) => command.id === id)?.shortcut, onClick: () => runCommand(id) };
}

export function TopBar() {
  const folder = useSession((session) => session.folder);
  const { sidebar, terminal, chat } = useLayout();
  const terminalProps = commandProps("toggle-terminal");
  return (
    <header className="bar top-bar">
      <div className="row">
        <h2 className="clip" title={folder?.path}>
          {folder?.name}
        </h2>
        <CheckoutName known={folder?.branch} />
      </div>
      <button type="button" className="row finder" onClick={() => runCommand("go-to-file")}>
        <Search />
        <span className="grow clip">Go to file or command</span>
        <kbd>{shortcutLabel("Mod+P")}</kbd>
      </button>
      <div className="row top-actions">
        <IconButton icon={PanelLeft} label="Sidebar" aria-pressed={sidebar} {...commandProps("toggle-sidebar")} />
        <IconButton
          icon={PanelBottom}
          label="Terminal"
          aria-pressed={terminal}
          {...terminalProps}
          onClick={terminal ? () => useLayout.setState({ terminal: false }) : terminalProps.onClick}
        />
        <IconButton icon={PanelRight} label="Chat" aria-pressed={chat} {...commandProps("toggle-chat")} />
        <IconButton icon={Settings} label="Settings" {...commandProps("settings")} />
      </div>
    </header>
  );
}

/** Each click goes on to the next. */
function following(all: { id: string }[], current?: string): string {
  return all[(all.findIndex(({ id }) => id === current) + 1) % all.length]?.id ?? "";
}

export function StatusBar() {
  const checkout = useCheckout();
  const busy = useTerminals(useShallow(({ list }) => list.filter(canStop)));
  const waiting = useChats(useShallow(({ list, unseen }) => list.filter((chat) => needsUser(chat, unseen))));
  return (
    <footer className="status-bar" data-pane="status">
      <GuardStatus />
      <ProblemsStatus />
      <IndexStatus />
      <McpStatus />
      <PreviewStatus />
      {busy.length > 0 && (
        <button
          type="button"
          onClick={() => showTerminal(checkout, following(busy, useTerminals.get(checkout).active))}
        >
          {count(busy.length, "command")} running
        </button>
      )}
      {waiting.length > 0 && (
        <button
          type="button"
          className="accent"
          onClick={() => openChat(checkout, following(waiting, useChats.get(checkout).active))}
        >
          {count(waiting.length, "agent needs", "agents need")} attention
        </button>
      )}
      <span className="grow" />
      <FileDetails />
      <PredictionStatus />
    </footer>
  );
}

function FileDetails() {
  return useFileDetails().details.map((detail) => <span key={detail}>{detail}</span>);
}
