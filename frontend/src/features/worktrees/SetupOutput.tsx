import { X } from "lucide-react";
import { useEffect, useState } from "react";
import { explain, type Worktree } from "../../api";
import { useCheckout } from "../../state/checkout";
import { showError } from "../../state/overlays";
import { Button, IconButton } from "../../ui/Button";
import { Spinner } from "../../ui/Status";
import { scrollable } from "../../ui/scrollable";

const pollMs = 300;

const headings = {
  running: "Setting up the worktree",
  done: "Setup finished",
  failed: "Setup failed",
  stopped: "Setup was stopped",
  untrusted: "Setup is not trusted",
};

/** It is shown automatically until the setup has succeeded. */
export function SetupOutput({ worktree, asked, onHide }: { worktree: Worktree; asked: boolean; onHide: () => void }) {
  const { api } = useCheckout().project;
  const { name, setup } = worktree;
  const [dismissed, setDismissed] = useState<typeof setup>();
  if (!setup || (!asked && (setup === "done" || setup === dismissed))) return null;
  const running = setup === "running";
  function hide() {
    setDismissed(setup);
    onHide();
  }
  return (
    <>
      <div className="row">
        {running && <Spinner />}
        <span className={`grow clip ${running || setup === "done" ? "dim" : "removed"}`}>{headings[setup]}</span>
        <Button onClick={() => (running ? api.stopWorktreeSetup(name) : api.runWorktreeSetup(name)).catch(showError)}>
          {running ? "Stop setup" : "Run setup again"}
        </Button>
        <IconButton icon={X} label="Hide the setup output" onClick={hide} />
      </div>
      <Log name={name} running={running} />
    </>
  );
}

function Log({ name, running }: { name: string; running: boolean }) {
  const { api } = useCheckout().project;
  const [log, setLog] = useState("");
  useEffect(() => {
    let shown = true;
    async function read() {
      const text = await api.worktreeSetupLog(name).catch(explain);
      if (shown) setLog(text);
      if (running) setTimeout(() => shown && read(), pollMs);
    }
    read();
    return () => {
      shown = false;
    };
  }, [api, name, running]);
  return (
    <div ref={scrollable} className="setup-log">
      <pre className="selectable">{log}</pre>
    </div>
  );
}
