import { File, Folder, Trash2 } from "lucide-react";
import { useCallback, useEffect, useState } from "react";
import { type Deleted, explain } from "../../api";
import { type Checkout, useCheckout } from "../../state/checkout";
import { ask } from "../../state/overlays";
import { Button, IconButton } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { age } from "../../ui/format";
import { Empty, Loading, Notice } from "../../ui/Status";
import { restore } from "./changes";
import { useExplorer } from "./store";

async function discard(checkout: Checkout, { id, path }: Deleted) {
  const text = `${path} cannot be restored afterwards.`;
  if (await ask({ title: "Delete permanently?", text, confirm: "Delete permanently" }))
    await checkout.api.discardEntry(id);
}

export default function DeletedDialog() {
  const checkout = useCheckout();
  const [items, setItems] = useState<Deleted[]>();
  const [problem, setProblem] = useState<string>();
  const listAfter = useCallback(async (work?: Promise<void>) => {
    setProblem(undefined);
    const report = (error: unknown) => setProblem(explain(error));
    await work?.catch(report);
    await checkout.api.deletedEntries().then(setItems, report);
  }, []);
  useEffect(() => void listAfter(), [listAfter]);
  return (
    <Dialog title="Recently deleted" onClose={() => useExplorer.set(checkout, { showsDeleted: false })}>
      {problem && <Notice tone="error">{problem}</Notice>}
      {!items && !problem && <Loading />}
      {items?.length === 0 && (
        <Empty
          icon={Trash2}
          title="No deleted files"
          hint="Files that you delete in the file tree are kept here for 30 days."
        />
      )}
      {items?.map((item) => (
        <div key={item.id} className="row">
          {item.is_dir ? <Folder className="dim" /> : <File className="dim" />}
          <span className="grow clip selectable" title={item.path}>
            {item.path}
          </span>
          {item.problem ? (
            <Notice tone="error">{item.problem}</Notice>
          ) : (
            <>
              <span className="dim">{age(item.time)}</span>
              <Button aria-label={`Restore ${item.path}`} onClick={() => listAfter(restore(checkout, item))}>
                Restore
              </Button>
              <IconButton
                icon={Trash2}
                label={`Delete ${item.path} permanently`}
                onClick={() => listAfter(discard(checkout, item))}
              />
            </>
          )}
        </div>
      ))}
      {items && items.length > 0 && <p className="dim">Deleted files are kept for 30 days.</p>}
    </Dialog>
  );
}
