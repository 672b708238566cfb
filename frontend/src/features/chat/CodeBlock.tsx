import { Check, Copy } from "lucide-react";
import { useCallback, useState } from "react";
import { api } from "../../api";
import { useCheckout } from "../../state/checkout";
import { currentPath } from "../../state/moves";
import { showError } from "../../state/overlays";
import { openFile } from "../../state/tabs";
import { IconButton } from "../../ui/Button";
import { Code } from "../../ui/Code";
import { scrollable } from "../../ui/scrollable";

/** A fenced block. A label of the form startLine:endLine:path cites a file. */
export function CodeBlock({ label, text }: { label: string; text: string }) {
  const checkout = useCheckout();
  const [copied, setCopied] = useState(false);
  const [, start, end, path] = /^(\d+):(\d+):(.+)$/.exec(label) ?? [];
  // A streamed line outgrows the box without changing its size, so each new text is measured again.
  const measure = useCallback((box: HTMLElement | null) => scrollable(box), [text]);
  return (
    <div className="code-block">
      <div className="row">
        {path ? (
          <button
            type="button"
            className="file-link clip"
            onClick={() => openFile(checkout, currentPath(checkout, path), Number(start), Number(end))}
          >
            {path} <span className="dim">{start === end ? start : `${start}–${end}`}</span>
          </button>
        ) : (
          <span className="dim clip">{label}</span>
        )}
        <span className="grow" />
        <IconButton
          icon={copied ? Check : Copy}
          label="Copy"
          onClick={() => api.copy(text).then(() => setCopied(true), showError)}
          onMouseLeave={() => setCopied(false)}
        />
      </div>
      <pre ref={measure}>
        <Code text={text} hint={path ?? label.split(" ")[0] ?? ""} />
      </pre>
    </div>
  );
}
