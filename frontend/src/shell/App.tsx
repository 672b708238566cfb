import "./shell.css";
import { Fragment, useEffect } from "react";
import { CheckoutContext } from "../state/checkout";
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
  const checkout = useSession((session) => session.checkout);
  useEffect(noteFirstRender, []);
  return (
    <CheckoutContext key={checkout.project.serial} value={checkout}>
      <div className="app">
        <Boundary>{checkout.path ? <Workbench /> : started && <Welcome />}</Boundary>
        {!checkout.path && <Toasts />}
        <Fragment key={checkout.serial}>
          <Overlays />
          <ContextMenu />
        </Fragment>
      </div>
    </CheckoutContext>
  );
}
