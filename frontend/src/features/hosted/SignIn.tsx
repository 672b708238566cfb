import { useState } from "react";
import { useChatModel } from "../../state/chatModel";
import { useCheckout } from "../../state/checkout";
import { signInToAgent } from "../../state/hosted";
import { showError } from "../../state/overlays";
import { Button } from "../../ui/Button";
import { useDropMenu } from "../../ui/Menu";
import { Spinner } from "../../ui/Status";

/** Starts the sign-in of a chat's hosted agent, if that has one. */
export function SignIn({ chat }: { chat: string }) {
  const checkout = useCheckout();
  const ways = useChatModel(({ models }) => models?.hosted?.offer.sign_ins) ?? [];
  const [busy, setBusy] = useState(false);
  const items = ways.map(({ id, label }) => ({
    label,
    run() {
      setBusy(true);
      signInToAgent(checkout, chat, id)
        .catch(showError)
        .finally(() => setBusy(false));
    },
  }));
  const [dropping, menu] = useDropMenu({ label: "Sign in with", groups: [items], side: "top" });
  if (items.length === 0) return null;
  return (
    <>
      <Button disabled={busy} {...(items.length > 1 ? dropping : { onClick: items[0]?.run })}>
        {busy && <Spinner />} Sign in
      </Button>
      {menu}
    </>
  );
}
