import { Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useStore } from "zustand";
import { useCheckout } from "../../state/checkout";
import { showError } from "../../state/overlays";
import { closeFile } from "../../state/tabs";
import { Button } from "../../ui/Button";
import { size } from "../../ui/format";
import type { Buffer } from "./buffer";
import { refresh } from "./buffers";
import { save, settleConflict } from "./disk";

function Strip({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <div className={`row file-notice ${children ? "urgent" : ""}`} role={children ? "alert" : "status"}>
      {children ? <TriangleAlert className="accent" /> : <Info />}
      <span className="grow">{text}</span>
      {children && <div className="row">{children}</div>}
    </div>
  );
}

/** Says what is unusual about a file, and what can be done about it. */
export function FileNotice({ buffer }: { buffer: Buffer }) {
  const checkout = useCheckout();
  const { document, conflict, missing, problem, plain } = useStore(buffer.status);
  const close = <Button onClick={() => closeFile(checkout, buffer.path)}>Close tab</Button>;
  if (conflict) {
    const settle = (choice: "mine" | "theirs" | "both") => () => settleConflict(buffer, choice).catch(showError);
    return (
      <Strip text="This file changed on disk in lines where you have unsaved edits. Choose which version of those lines to keep. All other changes are merged.">
        <Button onClick={settle("mine")}>Keep mine</Button>
        <Button onClick={settle("theirs")}>Use disk version</Button>
        <Button look="primary" onClick={settle("both")}>
          Show both
        </Button>
      </Strip>
    );
  }
  if (problem) {
    return (
      <Strip text={`${problem} The editor shows the last version that was loaded.`}>
        {close}
        <Button onClick={() => refresh(buffer)}>Refresh</Button>
      </Strip>
    );
  }
  if (missing) {
    return (
      <Strip text="This file has been deleted or moved.">
        {close}
        {document.kind === "text" && <Button onClick={() => save(buffer).catch(showError)}>Save to restore</Button>}
      </Strip>
    );
  }
  const whole = size(document.size);
  if (document.kind === "large")
    return <Strip text={`This file is ${whole}, which is too large to edit. Only the first megabyte is shown.`} />;
  if (document.kind === "binary") return <Strip text={`This is a binary file of ${whole}; up to 4 KB are shown.`} />;
  if (document.kind !== "text") return null;
  if (document.read_only) return <Strip text="This file is read-only. Make it writable to edit it." />;
  return (
    plain && (
      <Strip text="Syntax highlighting and language features are off, because this file or one of its lines is very long." />
    )
  );
}
