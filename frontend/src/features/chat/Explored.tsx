import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import type { FileLink, Item, ToolCall } from "../../api";
import { useCheckout } from "../../state/checkout";
import { useCurrentPath } from "../../state/moves";
import { openFile } from "../../state/tabs";
import { Spinner } from "../../ui/Status";
import { summarise } from "./blocks";

const maxFound = 8;

/** A run of reads and searches, folded into one line. */
export function Explored({ run }: { run: Item[] }) {
  const [open, setOpen] = useState(false);
  const busy = run.some(({ tool }) => tool?.status === "running" || tool?.status === "streaming");
  const failed = run.filter(({ tool }) => tool?.status === "failed").length;
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <div className="explored">
      <button type="button" className="row dim" aria-expanded={open} onClick={() => setOpen(!open)}>
        {busy ? <Spinner /> : <Chevron />}
        {busy ? "Exploring" : "Explored"} {summarise(run)}
        {failed > 0 && <span className="removed">{failed} failed</span>}
      </button>
      {open && run.map(({ id, tool }) => tool && <Look key={id} call={tool} />)}
    </div>
  );
}

function Look({ call: { name, view, error } }: { call: ToolCall }) {
  const files = view.files ?? [];
  const [read] = name === "Read" ? files : [];
  const byMeaning = name === "SemanticSearch";
  return (
    <div className="look">
      <div className="row">
        <span className="dim">{name === "Read" ? "Read" : byMeaning ? "Searched by meaning" : "Searched"}</span>
        {read ? <FileButton file={read} /> : !byMeaning && <code className="clip selectable">{view.subject}</code>}
        <span className="dim look-detail">{view.detail}</span>
      </div>
      {byMeaning && <p className="selectable">{view.subject}</p>}
      {!read &&
        files
          .slice(0, maxFound)
          .map((file) => (
            <FileButton key={`${file.path}:${file.line}`} file={file} withLine={byMeaning || name === "Symbol"} />
          ))}
      {byMeaning && view.output && <p className="dim selectable">{view.output}</p>}
      {error && <p className="removed selectable">{error}</p>}
    </div>
  );
}

function FileButton({ file: { path: named, line }, withLine }: { file: FileLink; withLine?: boolean }) {
  const checkout = useCheckout();
  const path = useCurrentPath(named);
  return (
    <button type="button" className="file-link mono clip" title={path} onClick={() => openFile(checkout, path, line)}>
      {withLine ? `${path}:${line}` : path}
    </button>
  );
}
