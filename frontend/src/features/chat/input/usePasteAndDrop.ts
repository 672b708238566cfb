import { type ClipboardEvent, type DragEvent, useState } from "react";
import type { Upload } from "../../../api";
import { type Checkout, useCheckout } from "../../../state/checkout";
import { showError } from "../../../state/overlays";

const maxMegabytes = 20;

function readBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. To attach a workspace folder, type @`));
    reader.readAsDataURL(file);
  });
}

/** A file, or the path of one. */
type Offered = File | string;

async function upload(checkout: Checkout, file: Offered): Promise<Upload> {
  if (typeof file === "string") return checkout.api.uploadFile(file);
  if (file.size > maxMegabytes * 2 ** 20) throw new Error(`${file.name} is over ${maxMegabytes} MB`);
  return checkout.api.upload(file.name, await readBase64(file));
}

function pathsIn(addresses: string): string[] {
  return (addresses.match(/file:\/\/\S+/g) ?? []).map((address) => decodeURIComponent(new URL(address).pathname));
}

/** WebKitGTK reports that there are URLs, but blanks those of files. */
function hidesFiles(transfer: DataTransfer): boolean {
  return transfer.types.includes("text/uri-list") && !transfer.getData("text/uri-list");
}

/** WebKitGTK leaves images and files out of the paste event, and returns them when asked. */
async function readClipboard(): Promise<Offered[]> {
  const [item] = await navigator.clipboard.read();
  if (item?.types.includes("image/png")) return [new File([await item.getType("image/png")], "Pasted image.png")];
  return item?.types.includes("text/uri-list") ? pathsIn(await (await item.getType("text/uri-list")).text()) : [];
}

/** WebKitGTK gives a dropped file only as a link with no target, whose text is the file's address. */
function droppedPaths(transfer: DataTransfer): string[] {
  if (!hidesFiles(transfer)) return [];
  const page = new DOMParser().parseFromString(transfer.getData("text/html"), "text/html");
  return pathsIn(page.querySelector("a:not([href])")?.textContent ?? "");
}

/** Takes in the files that are pasted into an element, or dropped on it. */
export function usePasteAndDrop(onUpload: (upload: Upload) => void) {
  const checkout = useCheckout();
  const [pending, setPending] = useState(0);

  async function take(files: Offered[]) {
    setPending((n) => n + 1);
    for (const file of files) await upload(checkout, file).then(onUpload, showError);
    setPending((n) => n - 1);
  }

  function onPaste(paste: ClipboardEvent) {
    const data = paste.clipboardData;
    // A spreadsheet offers its cells as a picture too, and the text is what was meant.
    const isText = data.getData("text/plain") && (data.files.length === 0 || data.types.includes("text/html"));
    if (isText && !hidesFiles(data)) return;
    paste.preventDefault();
    if (data.files.length > 0) take([...data.files]);
    else readClipboard().then(take, showError);
  }

  function onDrop({ dataTransfer }: DragEvent) {
    take(dataTransfer.files.length > 0 ? [...dataTransfer.files] : droppedPaths(dataTransfer));
  }

  return { busy: pending > 0, take, handlers: { onPaste, onDrop } };
}
