import { useChatModel } from "../../state/chatModel";
import { useCheckout } from "../../state/checkout";
import { focusOn } from "../../state/layout";
import { showError } from "../../state/overlays";
import { offeredModes, setMode, useSteering } from "../../state/steering";
import { ChoiceMenu } from "../../ui/ChoiceMenu";
import { shortcutLabel } from "../../ui/keys";

export function ModeMenu({ chat }: { chat: string }) {
  const checkout = useCheckout();
  const current = useSteering((steering) => steering.mode);
  const modes = offeredModes(
    useChatModel(({ models }) => models?.hosted),
    current,
  );
  return (
    <ChoiceMenu
      className="mode-menu"
      title={`What the agent may do (${shortcutLabel("Mod+.")})`}
      value={current}
      choices={modes.map(({ mode, label, meaning }) => ({ value: mode, label, meaning, name: `${label} mode` }))}
      onChange={(mode) => {
        setMode(checkout, chat, mode).catch(showError);
        focusOn("composer");
      }}
    />
  );
}
