import { ChevronDown } from "lucide-react";
import { useEffect, useState } from "react";
import { useCheckout } from "../../state/checkout";
import { useGit } from "../../state/git";
import { showError } from "../../state/overlays";
import { Button } from "../../ui/Button";
import { useDropMenu } from "../../ui/Menu";

const maxBases = 100;

interface Props {
  base?: string;
  remoteOnly?: boolean;
  onChange: (base: string) => void;
}

/** Chooses the branch that the current one is compared with. */
export function BaseMenu({ base, remoteOnly, onChange }: Props) {
  const checkout = useCheckout();
  const branch = useGit(({ status }) => status?.branch);
  const [bases, setBases] = useState<string[]>([]);
  useEffect(() => {
    checkout.api.gitBases(remoteOnly ?? false).then(setBases, showError);
  }, [branch]);
  const items = bases
    .slice(0, maxBases)
    .map((name) => ({ label: name, checked: name === base, run: () => onChange(name) }));
  const [button, menu] = useDropMenu({ label: "Base branch", groups: [items] });
  return (
    <>
      <Button className="base-menu" title="Base branch" disabled={items.length === 0} {...button}>
        <span className="clip">{base || "Choose a base"}</span> <ChevronDown />
      </Button>
      {menu}
    </>
  );
}
