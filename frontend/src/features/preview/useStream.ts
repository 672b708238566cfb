import { type RefObject, useEffect, useState, useSyncExternalStore } from "react";
import { api, type PreviewFrame, type PreviewState } from "../../api";
import { base64ToBytes } from "../../api/bytes";
import { useCheckout } from "../../state/checkout";
import { showError } from "../../state/overlays";

export interface Size {
  width: number;
  height: number;
}

function onVisibility(changed: () => void) {
  document.addEventListener("visibilitychange", changed);
  return () => document.removeEventListener("visibilitychange", changed);
}

async function draw(canvas: HTMLCanvasElement, { jpeg }: PreviewFrame) {
  const picture = await createImageBitmap(new Blob([base64ToBytes(jpeg ?? "") as BlobPart], { type: "image/jpeg" }));
  if (canvas.width !== picture.width || canvas.height !== picture.height)
    Object.assign(canvas, { width: picture.width, height: picture.height });
  canvas.getContext("2d", { alpha: false })?.drawImage(picture, 0, 0);
  picture.close();
}

const unlessSame =
  <T>(next: T) =>
  (now: T) =>
    JSON.stringify(now) === JSON.stringify(next) ? now : next;

/** Draws a browser's frames while the window is visible. It asks for one at a time, so it is never behind. */
export function useStream(agent: string, canvas: RefObject<HTMLCanvasElement | null>) {
  const checkout = useCheckout();
  const visible = useSyncExternalStore(onVisibility, () => !document.hidden);
  const [state, setState] = useState<PreviewState>();
  /** The size of the page that the last frame shows. */
  const [page, setPage] = useState<Size>();
  useEffect(() => {
    if (!visible) return;
    const watching = new AbortController();
    const { signal } = watching;
    const calls = checkout.apiWith({ signal });
    async function follow() {
      for (let next = calls.nextPreview(agent, 0); ; ) {
        const { serial, frame, state, copied } = await next;
        // The next frame travels while this one is decoded.
        next = calls.nextPreview(agent, serial);
        next.catch(() => {});
        if (signal.aborted) return;
        if (state) setState(unlessSame<PreviewState | undefined>(state));
        if (state?.failure === "ended") setPage(undefined);
        if (copied) api.copy(copied).catch(showError);
        if (!frame || !canvas.current) continue;
        await draw(canvas.current, frame);
        setPage(unlessSame<Size | undefined>({ width: frame.width, height: frame.height }));
      }
    }
    Promise.all([calls.watchPreview(agent), follow()]).catch((error) => signal.aborted || showError(error));
    return () => watching.abort();
  }, [agent, visible]);
  return { state, page };
}
