import { Popover } from "radix-ui";
import type { RefObject } from "react";
import type { Spending } from "../../api";
import { useChatModel } from "../../state/chatModel";
import { compactChat } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { showError } from "../../state/overlays";
import { showInspector } from "../../state/tabs";
import { tokens } from "../../ui/amounts";
import { Button } from "../../ui/Button";
import { tallyFacts } from "../inspector/describe";
import { Facts } from "../inspector/Facts";

interface Props {
  meter: RefObject<HTMLButtonElement | null>;
  spending: Spending;
  running: boolean;
  onClose: () => void;
}

export default function ContextDetails({ meter, spending: { chat, context }, running, onClose }: Props) {
  const checkout = useCheckout();
  const hosted = useChatModel(({ models }) => models?.hosted);
  const canSummarise = !hosted || hosted.offer.commands?.some(({ text }) => text === "/compact");
  return (
    <Popover.Root open onOpenChange={onClose}>
      <Popover.Anchor virtualRef={meter} />
      <Popover.Portal>
        <Popover.Content
          className="menu context-menu"
          aria-label="Context and cost"
          align="end"
          sideOffset={4}
          collisionPadding={8}
          // The meter's own click closes this, and would otherwise open it again.
          onInteractOutside={(event) => meter.current?.contains(event.target as Node) && event.preventDefault()}
          onCloseAutoFocus={() => document.activeElement === document.body && meter.current?.focus()}
        >
          <h3>
            {tokens(context.used)} of {tokens(context.window)} tokens in the context window
          </h3>
          <p className="dim">
            {hosted
              ? `${hosted.title} manages its own context, and reports these figures.`
              : "As the context fills, old tool output is shortened first, and then the chat is summarised."}
          </p>
          <Facts facts={tallyFacts(chat)} />
          <div className="dialog-actions">
            <Popover.Close asChild>
              <Button onClick={() => showInspector(checkout)}>Inspect calls</Button>
            </Popover.Close>
            {canSummarise && (
              <Popover.Close asChild>
                <Button disabled={running} onClick={() => compactChat(checkout).catch(showError)}>
                  Summarise now
                </Button>
              </Popover.Close>
            )}
          </div>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
