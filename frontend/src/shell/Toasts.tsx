import { X } from "lucide-react";
import { useEffect } from "react";
import { dismissToast, holdToasts, useOverlays } from "../state/overlays";
import { Button, IconButton } from "../ui/Button";
import { Notice } from "../ui/Status";

/** Toasts have their own space in the layout, so that they cover nothing. */
export function Toasts() {
  const toasts = useOverlays((overlays) => overlays.toasts);
  const [hold, release] = [() => holdToasts(true), () => holdToasts(false)];
  // No event fires when a hovered or focused toast is removed.
  useEffect(release, [toasts]);
  return (
    <section
      aria-label="Notifications"
      className="toasts"
      data-pane="notices"
      onPointerMove={hold}
      onPointerLeave={release}
      onFocus={hold}
      onBlur={release}
    >
      {toasts.map(({ id, text, isError, action }) => (
        <div key={id} className="toast">
          <Notice tone={isError ? "error" : "success"}>{text}</Notice>
          {action && (
            <Button
              onClick={() => {
                dismissToast(id);
                action.run();
              }}
            >
              {action.label}
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(id)} />
        </div>
      ))}
    </section>
  );
}
