import { useCheckout } from "../../state/checkout";
import "./approvals.css";
import { setTrust, useGuard } from "../../state/guard";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { useAfterTyping } from "../../ui/typing";
import { Programs } from "./Programs";

/** Asks about definitions that have no answer yet. It opens automatically, so no button has the focus. */
export function TrustDialog() {
  const checkout = useCheckout();
  const { trust, putOff } = useGuard();
  const opens = useAfterTyping(!!trust && !trust.decided && trust.fingerprint !== putOff);
  if (!trust || !opens) return null;
  return (
    <Dialog
      title={trust.changed ? "This folder's programs have changed" : "Trust this folder?"}
      onClose={() => useGuard.set(checkout, { putOff: trust.fingerprint })}
    >
      <p className="dim" tabIndex={-1} data-autofocus>
        Its files define programs that would run with your permissions, outside the sandbox. You can work here without
        them.
      </p>
      <Programs trust={trust} />
      <div className="dialog-actions">
        <Button onClick={() => setTrust(checkout, trust, false)}>Don't trust</Button>
        <Button look="primary" onClick={() => setTrust(checkout, trust, true)}>
          Trust
        </Button>
      </div>
    </Dialog>
  );
}
