import { AppWindow } from "lucide-react";
import { useCheckout } from "../../state/checkout";
import { openPreview, portsOf } from "../../state/preview";
import { useTabs } from "../../state/tabs";
import { useTerminals } from "../../state/terminals";

/** Offers a preview in the status bar once a command listens on a port, until the tab is open. */
export function PreviewStatus() {
  const checkout = useCheckout();
  const port = useTerminals(({ list }) => portsOf(list)[0]);
  const isOpen = useTabs((tabs) => tabs.app !== undefined);
  if (!port || isOpen) return null;
  return (
    <button type="button" className="row accent" onClick={() => openPreview(checkout, port)}>
      <AppWindow /> Preview :{port}
    </button>
  );
}
