import "./shell.css";
import { useEffect } from "react";
import { noteFirstRender } from "../state/opening";
import { useSession } from "../state/session";
import { Boundary } from "../ui/Boundary";
import { lazy } from "../ui/lazy";
import { ContextMenu } from "./ContextMenu";
import { Overlays } from "./Overlays";
import { Toasts } from "./Toasts";
import { Workbench } from "./Workbench";

const Welcome = lazy(() => import("./Welcome"), null);

export function App() {
  const started = useSession((session) => session.started);
  const hasFolder = useSession((session) => session.folder !== undefined);
  useEffect(noteFirstRender, []);
  return (
    <div className="app">
      <Boundary>{hasFolder ? <Workbench /> : started && <Welcome />}</Boundary>
      {!hasFolder && <Toasts />}
      <Overlays />
      <ContextMenu />
    </div>
  );
}
