import { AppWindow, CircleAlert } from "lucide-react";
import { useEffect, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { api, explain, type PreviewState } from "../../api";
import { useCheckout } from "../../state/checkout";
import { openSettings, showError, useOverlays } from "../../state/overlays";
import { openPreview, portsOf, usePreview } from "../../state/preview";
import { useTerminals } from "../../state/terminals";
import { Button } from "../../ui/Button";
import { Empty } from "../../ui/Status";

const failures = {
  ended: ["The browser has stopped", "Reload to start it again."],
  unreachable: ["The page cannot be reached", "Check that its server is running, and then reload."],
  crashed: ["The page has crashed", "Reload to open it again."],
  hung: ["The page is not responding", "Keep waiting, or reload the page."],
} as const;

interface Props {
  agent: string;
  state: PreviewState;
  onReload: () => void;
}

/** A placeholder for a page that has failed, or that has not been opened yet. */
export function NoPage({ agent, state: { failure, address, controlled }, onReload }: Props) {
  if (failure && address?.startsWith("http")) {
    const [title, hint] = failures[failure];
    return (
      <Empty icon={CircleAlert} title={title} hint={controlled ? hint : "Take over to reload it."}>
        {controlled && <Button onClick={onReload}>Reload the page</Button>}
      </Empty>
    );
  }
  if (!agent) return <Start />;
  const hint = controlled ? "Enter an address above." : "The page appears here when the subagent opens one.";
  return <Empty icon={AppWindow} title="The subagent has no page open" hint={hint} />;
}

function Start() {
  const checkout = useCheckout();
  const ports = useTerminals(useShallow(({ list }) => portsOf(list).slice(0, 6)));
  const last = usePreview((preview) => preview.last);
  const [problem, setProblem] = useState<string>();
  const inSettings = useOverlays(({ dialog }) => dialog === "settings");
  useEffect(() => {
    if (!inSettings) api.webSetup().then((setup) => setProblem(setup.browser_problem), showError);
  }, [inSettings]);
  if (problem)
    return (
      <Empty icon={CircleAlert} title="The preview needs a browser" hint={explain(problem)}>
        <Button onClick={() => openSettings("web")}>Open Settings</Button>
      </Empty>
    );
  const hint =
    ports.length > 0
      ? "Choose a port, or enter an address above."
      : "Start its server in a terminal, or enter an address above.";
  return (
    <Empty icon={AppWindow} title="Preview your app" hint={hint}>
      {last && (
        <Button className="preview-last" title={last} onClick={() => usePreview.set(checkout, { wanted: last })}>
          <span className="clip">Reopen {last.replace(/^https?:\/\//, "")}</span>
        </Button>
      )}
      {ports.map((port) => (
        <Button key={port} onClick={() => openPreview(checkout, port)}>
          localhost:{port}
        </Button>
      ))}
    </Empty>
  );
}
