import { useEffect, useRef } from "react";
import { loadChatModel, setPicking, useChatModel } from "../../state/chatModel";
import { useCheckout } from "../../state/checkout";
import { useSettings } from "../../state/settings";
import { Button } from "../../ui/Button";
import { lazyPopup } from "../../ui/lazy";

const ModelPicker = lazyPopup(() => import("./ModelPicker"));

/** The box is narrow, and the end of a name tells models apart. */
const shortName = (model: string) => model.replace(/^.*\//, "").replace(/^claude-/, "");

/** Names the chat's model in the message box, and opens the picker. */
export function ModelButton({ chat }: { chat: string }) {
  const checkout = useCheckout();
  const button = useRef<HTMLButtonElement>(null);
  const { models, picking } = useChatModel();
  useEffect(() => useSettings.subscribe(() => loadChatModel(checkout, chat)), [chat]);
  useEffect(() => {
    const stop = checkout.project.onEvent("agent_changed", () => loadChatModel(checkout, chat));
    return () => void stop();
  }, [chat]);
  const names = models?.chain?.map(({ model }) => model) ?? [];
  const hosted = models?.hosted;
  const ownModel = hosted?.offer.models?.find(({ id }) => id === models?.choice.model)?.label;
  if (hosted) names.push(ownModel ? `${hosted.title}, ${ownModel}` : hosted.title);
  const name = names[0] ?? (models ? "No model" : "");
  return (
    <>
      <Button
        ref={button}
        look="quiet"
        className="model-name"
        aria-label={`Model: ${name}`}
        aria-haspopup="dialog"
        aria-expanded={picking}
        title={names.length > 0 ? `Choose this chat's model: ${names.join(" → ")}` : "Choose a model or an agent"}
        onClick={() => setPicking(checkout, !picking)}
      >
        <span className="clip">{hosted?.title ?? shortName(name)}</span>
      </Button>
      {picking && models && <ModelPicker chat={chat} models={models} anchor={button} />}
    </>
  );
}
