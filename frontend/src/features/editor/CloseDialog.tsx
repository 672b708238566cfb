import { type Checkout, useCheckout } from "../../state/checkout";
import { showError } from "../../state/overlays";
import { useTabs } from "../../state/tabs";
import { discardUnsaved } from "../../state/unsaved";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { splitPath } from "../../ui/format";
import { scrollable } from "../../ui/scrollable";
import { loadBuffers } from "./active";

const cancel = (checkout: Checkout) => useTabs.set(checkout, { closing: [] });

/** Each tab closes as its file is saved. One that could not be saved stays open. */
async function saveAndClose(checkout: Checkout, paths: string[]) {
  await (await loadBuffers()).saveFiles(checkout, paths);
}

export function CloseDialog() {
  const checkout = useCheckout();
  const closing = useTabs((tabs) => tabs.closing);
  const [first, second] = closing;
  if (!first) return null;
  return (
    <Dialog
      title={`Save your edits to ${second ? `${closing.length} files` : splitPath(first)[1]}?`}
      onClose={() => cancel(checkout)}
    >
      <p className="dim">Your changes will be lost if you don't save them.</p>
      {second && (
        <pre ref={scrollable} className="question-items selectable">
          {closing.join("\n")}
        </pre>
      )}
      <div className="dialog-actions">
        <Button onClick={() => closing.forEach((path) => void discardUnsaved(checkout, path))}>Don't save</Button>
        <Button onClick={() => cancel(checkout)}>Cancel</Button>
        <Button
          look="primary"
          data-autofocus
          onClick={() =>
            saveAndClose(checkout, closing)
              .catch(showError)
              .finally(() => cancel(checkout))
          }
        >
          Save
        </Button>
      </div>
    </Dialog>
  );
}
