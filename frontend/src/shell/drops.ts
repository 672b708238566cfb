import { api, onDrop } from "../api";
import { showError } from "../state/overlays";
import { useSession } from "../state/session";
import { editFile } from "../state/tabs";
import { openBeside } from "../state/windows";

const maxOpened = 8;

async function open(paths: string[]) {
  if (paths.length > maxOpened) throw new Error(`drop at most ${maxOpened} files or folders at once`);
  const { checkout } = useSession.getState();
  for (const path of paths) {
    if (await api.isFolder(path)) await openBeside(path);
    else if (checkout.path) editFile(checkout, (await checkout.api.findFile(".", path)) || path);
    else throw new Error("drop a folder here, to open it");
  }
}

/** A dropped folder opens, and so does a file. What is dropped on a message is left to be attached. */
export function acceptDrops() {
  let isOverMessage = false;
  // The drop is reported in the window's pixels, which are not the page's once it is zoomed.
  document.addEventListener("dragover", ({ target }) => {
    isOverMessage = target instanceof Element && target.closest(".composer, .user-message:has(textarea)") !== null;
  });
  // The editor would paste a file's text into the one that is open.
  const keepOut = (drop: DragEvent) =>
    !isOverMessage && drop.dataTransfer?.types.includes("Files") && drop.preventDefault();
  document.addEventListener("drop", keepOut, { capture: true });
  onDrop((paths, hasPlace) => (hasPlace && isOverMessage) || open(paths.filter(Boolean)).catch(showError));
}
