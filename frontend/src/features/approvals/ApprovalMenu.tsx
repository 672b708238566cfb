import { useChatModel } from "../../state/chatModel";
import { focusOn } from "../../state/layout";
import { showError } from "../../state/overlays";
import { setApprove, useSettings } from "../../state/settings";
import { ChoiceMenu } from "../../ui/ChoiceMenu";
import { hostedLevels, levels } from "./levels";

export function ApprovalMenu() {
  const current = useSettings((settings) => settings.approve);
  const hosted = useChatModel(({ models }) => models?.hosted?.title);
  return (
    <ChoiceMenu
      title="When to ask for approval"
      look="quiet"
      className="approval-menu"
      value={current}
      choices={(hosted ? hostedLevels(hosted) : levels).map(({ level, label, meaning }) => ({
        value: level,
        label,
        meaning,
      }))}
      onChange={(level) => {
        setApprove(level).catch(showError);
        focusOn("composer");
      }}
    />
  );
}
