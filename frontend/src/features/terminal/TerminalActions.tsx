import { ArrowDownToLine, Globe, MessageSquarePlus, RotateCw, Square } from "lucide-react";
import { api, type Terminal } from "../../api";
import { useCheckout } from "../../state/checkout";
import { showError } from "../../state/overlays";
import { canStop, isBusy, restartTerminal, sendFailureToChat } from "../../state/terminals";
import { Button, IconButton } from "../../ui/Button";

const interrupted = 130;

export function TerminalActions({ terminal }: { terminal: Terminal }) {
  const checkout = useCheckout();
  const { id, chat, command, state, background, exit_code: exit, ports: [port] = [] } = terminal;
  const busy = isBusy(terminal);
  const doing = (action: (id: string) => Promise<void>) => () => action(id).catch(showError);
  return (
    <>
      {!busy && command && !!exit && exit !== interrupted && (
        <Button look="quiet" title="Fix in chat" onClick={doing(() => sendFailureToChat(checkout, terminal))}>
          <MessageSquarePlus /> <span className="when-wide">Fix in chat</span>
        </Button>
      )}
      {port && (
        <IconButton
          icon={Globe}
          label={`Open port ${port} in the browser`}
          onClick={doing(() => api.openLink(`http://localhost:${port}`))}
        />
      )}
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
