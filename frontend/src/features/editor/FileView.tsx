import { useCheckout } from "../../state/checkout";
import "./editor.css";
import "./marks.css";
import "./bars.css";
import { CircleAlert } from "lucide-react";
import { useEffect } from "react";
import { useStore } from "zustand";
import { useFileDetails } from "../../state/fileDetails";
import { useFocusRequest } from "../../state/layout";
import { closeFile, isPreviewing, setPreviewing, useTabs } from "../../state/tabs";
import { Button } from "../../ui/Button";
import { Empty, Loading } from "../../ui/Status";
import type { Buffer } from "./buffer";
import { FileNotice } from "./FileNotice";
import { detailsOf } from "./place";
import { Preview } from "./preview/Preview";
import { TextView } from "./TextView";
import { useBuffer } from "./useBuffer";

export default function FileView({ path }: { path: string }) {
  const buffer = useBuffer(path);
  if (buffer === undefined) return <Loading />;
  return typeof buffer === "string" ? <Unreadable path={path} reason={buffer} /> : <OpenFile buffer={buffer} />;
}

function Unreadable({ path, reason }: { path: string; reason: string }) {
  const checkout = useCheckout();
  const active = useTabs((tabs) => tabs.active === path);
  useFocusRequest("editor", () => document.getElementById("close-unreadable")?.focus(), active);
  return (
    <Empty icon={CircleAlert} title="Cannot show this file" hint={reason}>
      <Button id={active ? "close-unreadable" : undefined} onClick={() => closeFile(checkout, path)}>
        Close tab
      </Button>
    </Empty>
  );
}

function OpenFile({ buffer }: { buffer: Buffer }) {
  const checkout = useCheckout();
  const kind = useStore(buffer.status, ({ document }) => document.kind);
  const previewing = useTabs((tabs) => isPreviewing(tabs, buffer.path));
  const active = useTabs((tabs) => tabs.active === buffer.path);
  const wantsLine = useTabs((tabs) => active && tabs.reveal !== undefined);
  useEffect(() => {
    if (wantsLine && previewing) setPreviewing(checkout, buffer.path, false);
  }, [buffer, wantsLine, previewing]);
  useDetails(buffer, active);
  return (
    <>
      <FileNotice buffer={buffer} />
      {kind === "image" || (kind === "text" && previewing) ? (
        <Preview buffer={buffer} focusable={active} />
      ) : (
        <TextView buffer={buffer} />
      )}
    </>
  );
}

function useDetails(buffer: Buffer, active: boolean) {
  const checkout = useCheckout();
  useEffect(() => {
    if (!active) return;
    const show = () => {
      const details = detailsOf(buffer.view.state, buffer.status.getState());
      if (details.join() !== useFileDetails.get(checkout).details.join()) useFileDetails.set(checkout, { details });
    };
    show();
    const stops = [buffer.subscribe(show), buffer.status.subscribe(show)];
    return () => {
      for (const stop of stops) stop();
      useFileDetails.set(checkout, { details: [] });
    };
  }, [buffer, active]);
}
