import "./preview.css";
import { type RefObject, useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { PreviewMove } from "../../api";
import { useCheckout } from "../../state/checkout";
import { showError } from "../../state/overlays";
import { type Device, usePreview } from "../../state/preview";
import { Loading } from "../../ui/Status";
import { inputQueue } from "./inputs";
import { NoPage } from "./NoPage";
import { PageInput } from "./PageInput";
import { PickLayer } from "./PickLayer";
import { PageDialog, PageList } from "./Popups";
import { AgentStrip, Footer } from "./Strips";
import { Toolbar } from "./Toolbar";
import { type Size, useStream } from "./useStream";

const widths: Record<Device, number | undefined> = { fill: undefined, tablet: 768, phone: 390 };
const pickHint = "Click an element or drag a region. Hold Shift to pick more.";

export default function PreviewPane() {
  const agent = usePreview((preview) => preview.agent);
  return <Browser key={agent?.chat} agent={agent?.chat ?? ""} title={agent?.title} />;
}

function useRoom(element: RefObject<HTMLElement | null>) {
  const [room, setRoom] = useState<Size>();
  useLayoutEffect(() => {
    const sizes = new ResizeObserver(([entry]) => {
      const { clientWidth: width = 0, clientHeight: height = 0 } = entry?.target ?? {};
      if (width > 0 && height > 0) setRoom({ width, height });
    });
    if (element.current) sizes.observe(element.current);
    return () => sizes.disconnect();
  }, []);
  return room;
}

/** Keeps the user's browser sized to its pane, and opens the requested address. Returns whether one is opening. */
function useOpening(agent: string, room?: Size) {
  const checkout = useCheckout();
  const { wanted, device } = usePreview();
  const [opening, setOpening] = useState(0);
  useEffect(() => {
    if (!room || agent) return;
    // A width that does not fit is drawn smaller, and is then taller too.
    const width = widths[device] ?? room.width;
    const height = Math.floor(room.height * Math.max(1, width / room.width));
    checkout
      .inOrder("preview", () => checkout.api.resizePreview({ width, height, density: devicePixelRatio }))
      .catch(showError);
  }, [room, device]);
  useEffect(() => {
    if (!room || !wanted) return;
    const { typed } = usePreview.get(checkout);
    usePreview.set(checkout, { wanted: undefined });
    setOpening((n) => n + 1);
    checkout
      .inOrder("preview")
      .then(() => checkout.api.openPreview(agent, wanted))
      .then(() => usePreview.set(checkout, (now) => (now.typed === typed ? { typed: undefined } : {})), showError)
      .finally(() => setOpening((n) => n - 1));
  }, [room, wanted]);
  return opening > 0 || wanted !== undefined;
}

function Browser({ agent, title }: { agent: string; title?: string }) {
  const checkout = useCheckout();
  const stage = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const keys = useRef<HTMLTextAreaElement>(null);
  const room = useRoom(stage);
  const opening = useOpening(agent, room);
  const { state = {}, page } = useStream(agent, canvas);
  const [wantsPick, setPicking] = useState(false);
  const stopPicking = useCallback(() => setPicking(false), []);
  const queue = useMemo(
    () =>
      inputQueue((batch) =>
        // The pointer may cross a page that has just gone, or been handed back.
        checkout.api.sendToPreview(agent, batch).catch((error) => batch.some(({ text }) => text) && showError(error)),
      ),
    [agent],
  );
  const { controlled, failure, dialog, list, address } = state;
  useEffect(() => {
    if (!agent && address?.startsWith("http")) usePreview.set(checkout, { last: address });
  }, [address]);
  const send = controlled ? queue : undefined;
  const move = (move: PreviewMove) => checkout.api.movePreview(agent, move).catch(showError);
  const hasPage = !failure && (address !== "about:blank" || state.popup);
  const picking = wantsPick && !!hasPage && !dialog;
  const scale = page && room ? Math.min(1, room.width / page.width, room.height / page.height) : 1;
  const frame = list && canvas.current?.getBoundingClientRect();
  return (
    <section className="pane app-preview" aria-label="Preview">
      {agent && <AgentStrip title={title ?? ""} controlled={controlled} />}
      <Toolbar agent={agent} state={state} picking={picking} onPick={setPicking} onMove={move} />
      <div ref={stage} className="preview-stage">
        <div
          className="preview-page"
          hidden={!page}
          style={page && { width: page.width * scale, height: page.height * scale }}
        >
          <canvas ref={canvas} role="img" aria-label={`The page at ${address}`} />
          {page && send && <PageInput page={page} cursor={state.cursor} keys={keys} send={send} />}
          {page && picking && <PickLayer agent={agent} page={page} send={send} onDone={stopPicking} />}
        </div>
        {!(hasPage && page) && (
          <div className="preview-cover">
            {opening || hasPage ? <Loading /> : <NoPage agent={agent} state={state} onReload={() => move("reload")} />}
          </div>
        )}
        {dialog && <PageDialog key={JSON.stringify(dialog)} dialog={dialog} send={send} />}
        {list && frame && page && send && (
          <PageList list={list} page={page} frame={frame} owner={keys.current} send={send} />
        )}
      </div>
      <Footer
        agent={agent}
        state={state}
        hint={picking ? pickHint : undefined}
        onClosePopup={() => move("close_popup")}
      />
    </section>
  );
}
