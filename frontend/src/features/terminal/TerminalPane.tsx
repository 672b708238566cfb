import { type Checkout, useCheckout } from "../../state/checkout";
import "@xterm/xterm/css/xterm.css";
import "./terminal.css";
import { Bot, Plus, SquareTerminal } from "lucide-react";
import { type ReactNode, use, useEffect, useRef, useState } from "react";
import type { Terminal } from "../../api";
import { useFocusRequest } from "../../state/layout";
import { showError } from "../../state/overlays";
import { closeTerminal, isBusy, newTerminal, showTerminal, takesKeys, useTerminals } from "../../state/terminals";
import { Button, IconButton } from "../../ui/Button";
import { duration } from "../../ui/format";
import { Empty } from "../../ui/Status";
import { Tab } from "../../ui/Tab";
import { fontLoaded } from "./screen";
import { TerminalActions } from "./TerminalActions";
import { TerminalView } from "./TerminalView";

const openAnother = (checkout: Checkout) => newTerminal(checkout).catch(showError);

export default function TerminalPane({ switcher }: { switcher: ReactNode }) {
  const checkout = useCheckout();
  use(fontLoaded);
  const list = useTerminals((terminals) => terminals.list);
  const active = useTerminals((terminals) => terminals.list.find(({ id }) => id === terminals.active));
  return (
    <>
      <div className="bar terminal-bar">
        <div className="tabs">
          {list.map((terminal) => (
            <TerminalTab key={terminal.id} terminal={terminal} selected={terminal === active} />
          ))}
        </div>
        <IconButton icon={Plus} label="New terminal" shortcut="Ctrl+Shift+`" onClick={() => openAnother(checkout)} />
        <span className="grow" />
        {active && <TerminalActions terminal={active} />}
        {switcher}
      </div>
      {active ? <TerminalView key={active.id} id={active.id} idle={!takesKeys(active)} /> : <NoTerminal />}
    </>
  );
}

function NoTerminal() {
  const checkout = useCheckout();
  const button = useRef<HTMLButtonElement>(null);
  useFocusRequest("terminal", () => button.current?.focus());
  return (
    <Empty icon={SquareTerminal} title="No terminal is open" hint="The agent's commands appear here as they run.">
      <Button ref={button} onClick={() => openAnother(checkout)}>
        New terminal
      </Button>
    </Empty>
  );
}

function TerminalTab({ terminal, selected }: { terminal: Terminal; selected: boolean }) {
  const checkout = useCheckout();
  const { chat, command, shell, state, exit_code: exit, ports = [], cwd } = terminal;
  const busy = isBusy(terminal);
  const name = ((chat || busy) && command?.split("\n")[0]) || shell;
  const Icon = chat ? Bot : SquareTerminal;
  return (
    <Tab
      selected={selected}
      title={[chat ? "The agent's terminal" : "Your terminal", cwd, command].join("\n").trim()}
      onSelect={() => showTerminal(checkout, terminal.id)}
      close={{ label: `Close ${name}`, run: () => closeTerminal(checkout, terminal).catch(showError) }}
    >
      <Icon className={state === "running" || terminal.jobs ? "added" : ""} />
      <span className="clip">{name}</span>
      {ports.slice(0, 2).map((port) => (
        <span key={port} className="pill">
          :{port}
        </span>
      ))}
      {state === "waiting" && <span className="pill accent">waiting for input</span>}
      {busy && terminal.started_ms && <Elapsed since={terminal.started_ms} />}
      {!busy && exit !== undefined && exit !== 0 && <span className="pill removed">exit {exit}</span>}
      {state === "exited" && !exit && <span className="pill">ended</span>}
    </Tab>
  );
}

function Elapsed({ since }: { since: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.floor((now - since) / 1000);
  return seconds < 1 ? null : <span className="dim elapsed">{duration(seconds * 1000).replace(".0", "")}</span>;
}
