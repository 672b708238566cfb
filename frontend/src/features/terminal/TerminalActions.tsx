import { AppWindow, ArrowDownToLine, Ellipsis, Globe, MessageSquarePlus, RotateCw, Square } from "lucide-react";
import type { Terminal } from "../../api";
import { useCheckout } from "../../state/checkout";
import { openTerminalLink } from "../../state/links";
import { showError } from "../../state/overlays";
import { openPreview } from "../../state/preview";
import { canStop, isBusy, restartTerminal, sendFailureToChat } from "../../state/terminals";
import { Button, IconButton } from "../../ui/Button";
import { useDropMenu } from "../../ui/Menu";

const interrupted = 130;
const maxButtons = 2;

export function TerminalActions({ terminal }: { terminal: Terminal }) {
  const checkout = useCheckout();
  const { id, chat, command, state, background, exit_code: exit, ports = [] } = terminal;
  const busy = isBusy(terminal);
  const doing = (action: (id: string) => Promise<void>) => () => action(id).catch(showError);
  const open = (port: number) => openTerminalLink(checkout, terminal, `http://localhost:${port}`).catch(showError);
  const others = ports.slice(maxButtons).map((port) => ({ label: `Open port ${port}`, run: () => open(port) }));
  const [menuButton, menu] = useDropMenu({ label: "Ports", groups: [others] });
  return (
    <>
      {!busy && command && !!exit && exit !== interrupted && (
        <Button look="quiet" title="Fix in chat" onClick={doing(() => sendFailureToChat(checkout, terminal))}>
          <MessageSquarePlus /> <span className="when-wide">Fix in chat</span>
        </Button>
      )}
      {ports.length > 0 && (
        <IconButton
          icon={AppWindow}
          label={`Preview port ${ports[0]}`}
          onClick={() => openPreview(checkout, ports[0])}
        />
      )}
      {ports.slice(0, maxButtons).map((port) => (
        <Button
          key={port}
          look="quiet"
          aria-label={`Open port ${port} in the browser`}
          title={`Open port ${port} in the browser`}
          onClick={() => open(port)}
        >
          <Globe /> {ports.length > 1 && port}
        </Button>
      ))}
      {ports.length > maxButtons && <IconButton icon={Ellipsis} label="Open another port" {...menuButton} />}
      {menu}
      {busy && chat && !background && (
        <IconButton
          icon={ArrowDownToLine}
          label="Send to background"
          onClick={doing(checkout.api.backgroundTerminal)}
        />
      )}
      {/* It would end the jobs, which need not be those of the last command. */}
      {(command || state === "exited") && !terminal.jobs && (
        <IconButton icon={RotateCw} label="Restart" onClick={doing((id) => restartTerminal(checkout, id))} />
      )}
      {canStop(terminal) && (
        <IconButton icon={Square} label="Stop the command" onClick={doing(checkout.api.stopTerminal)} />
      )}
    </>
  );
}
