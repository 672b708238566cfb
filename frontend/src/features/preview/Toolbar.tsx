import {
  ArrowLeft,
  ArrowRight,
  ExternalLink,
  Monitor,
  RotateCw,
  Smartphone,
  SquareDashedMousePointer,
  Tablet,
} from "lucide-react";
import type { PreviewMove, PreviewState } from "../../api";
import { useCheckout } from "../../state/checkout";
import { openAgentLink } from "../../state/links";
import { showError } from "../../state/overlays";
import { type Device, usePreview } from "../../state/preview";
import { IconButton } from "../../ui/Button";
import { useDropMenu } from "../../ui/Menu";

const devices = {
  fill: { label: "Fill the pane", icon: Monitor },
  tablet: { label: "Tablet, 768 wide", icon: Tablet },
  phone: { label: "Phone, 390 wide", icon: Smartphone },
};

interface Props {
  agent: string;
  state: PreviewState;
  picking: boolean;
  onPick: (picking: boolean) => void;
  onMove: (move: PreviewMove) => void;
}

export function Toolbar({ agent, state, picking, onPick, onMove }: Props) {
  const checkout = useCheckout();
  const { typed, device } = usePreview();
  const { controlled, back, forward, loading, failure, dialog } = state;
  const address = state.address?.startsWith("http") ? state.address : "";
  const sizes = Object.entries(devices).map(([name, { label }]) => ({
    label,
    checked: name === device,
    run: () => usePreview.set(checkout, { device: name as Device }),
  }));
  const [sizeButton, sizeMenu] = useDropMenu({ label: "Width", groups: [sizes], align: "end" });
  const mover = (move: PreviewMove, possible: unknown) => ({
    disabled: !controlled || !possible,
    "data-repeats": true,
    onClick: () => onMove(move),
  });
  return (
    <form
      className="bar preview-bar"
      onSubmit={(submit) => {
        submit.preventDefault();
        usePreview.set(checkout, { wanted: (typed ?? address).trim() || undefined });
      }}
    >
      <IconButton icon={ArrowLeft} label="Back" {...mover("back", back && !failure?.match(/ended|crashed|hung/))} />
      <IconButton
        icon={ArrowRight}
        label="Forward"
        {...mover("forward", forward && !failure?.match(/ended|crashed|hung/))}
      />
      <IconButton icon={RotateCw} label="Reload" className={loading ? "spin" : ""} {...mover("reload", address)} />
      <input
        className="input grow"
        aria-label="Address"
        placeholder="localhost:3000"
        spellCheck={false}
        readOnly={!controlled}
        value={typed ?? address}
        onChange={({ target }) => usePreview.set(checkout, { typed: target.value })}
        onKeyDown={({ key }) => key === "Escape" && usePreview.set(checkout, { typed: undefined })}
      />
      <IconButton
        icon={SquareDashedMousePointer}
        label="Pick an element"
        aria-pressed={picking}
        disabled={!address || !!failure || !!dialog}
        onClick={() => onPick(!picking)}
      />
      {!agent && <IconButton icon={devices[device].icon} label="Width" {...sizeButton} />}
      {sizeMenu}
      <IconButton
        icon={ExternalLink}
        label="Open in your browser"
        disabled={!address}
        onClick={() => openAgentLink(checkout, address).catch(showError)}
      />
    </form>
  );
}
