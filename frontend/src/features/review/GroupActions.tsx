import { Check, Undo2 } from "lucide-react";
import { useCheckout } from "../../state/checkout";
import { decideFiles } from "../../state/decisions";
import type { Group } from "../../state/reviewGroups";
import { IconButton } from "../../ui/Button";

export function GroupActions({ group: { label, files } }: { group: Group }) {
  const checkout = useCheckout();
  return (
    <>
      <IconButton
        icon={Undo2}
        label={`Reject all of ${label}`}
        onClick={() => decideFiles(checkout, "reject", files)}
      />
      <IconButton
        icon={Check}
        label={`Accept all of ${label}`}
        onClick={() => decideFiles(checkout, "accept", files)}
      />
    </>
  );
}
