import { withoutSaving } from "./saved";
import { withStored } from "./unsaved";

/**
 * Has Go leave the folder, and reloads the page: the one sure way to keep nothing of the old one.
 * Calls reach the next folder while the old one is still closing, so the page takes no input and stores nothing meanwhile.
 */
export async function leaveFolder(leave: () => Promise<unknown>) {
  const reload = async () => {
    await leave();
    location.reload();
    await new Promise(() => {});
  };
  document.body.inert = true;
  try {
    await withoutSaving(() => withStored(reload));
  } finally {
    document.body.inert = false;
  }
}
