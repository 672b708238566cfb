import "./preview.css";
import { CircleAlert, FileText } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { useStore } from "zustand";
import { useFocusRequest } from "../../../state/layout";
import { Segments } from "../../../ui/Button";
import { Empty } from "../../../ui/Status";
import type { Buffer } from "../buffer";
import { useEditorState } from "../useBuffer";
import { MarkdownPage } from "./MarkdownPage";
import { isSvg, svgUrl } from "./targets";

const maxMarkdown = 500_000;

/** An image, or what the text of an SVG or a Markdown file draws, saved or not. */
export function Preview({ buffer, focusable }: { buffer: Buffer; focusable: boolean }) {
  const { path } = buffer;
  const { kind, content } = useStore(buffer.status, (status) => status.document);
  const doc = useEditorState(buffer, (state) => state.doc);
  const text = useMemo(() => doc.toString(), [doc]);
  const frame = useRef<HTMLElement>(null);
  useFocusRequest("editor", () => frame.current?.focus(), focusable);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keys must be able to reach it
    <section ref={frame} className="pane file-preview" aria-label={`Preview of ${path}`} tabIndex={0}>
      {kind === "image" || isSvg(path) ? (
        <Picture path={path} url={kind === "image" ? content : svgUrl(text)} />
      ) : text.length > maxMarkdown ? (
        <Empty
          icon={FileText}
          title="Too long to preview"
          hint="Files over 500 KB cannot be previewed. Choose Source to read this file."
        />
      ) : text.trim() ? (
        <MarkdownPage path={path} text={text} />
      ) : (
        <Empty icon={FileText} title="Nothing to preview" hint="Choose Source, and write something." />
      )}
    </section>
  );
}

function Picture({ path, url }: { path: string; url: string }) {
  const [scale, setScale] = useState<"fit" | "full">("fit");
  const [pixels, setPixels] = useState("");
  const [broken, setBroken] = useState<string>();
  if (broken === url) {
    const hint = isSvg(path)
      ? "The file is not valid SVG. Choose Source to fix it."
      : "The file may be damaged. Try opening it in another program.";
    return <Empty icon={CircleAlert} title="Cannot display this image" hint={hint} />;
  }
  return (
    <>
      <div className={`image-view ${scale}`}>
        <img
          className="picture"
          src={url}
          alt={path}
          onLoad={({ currentTarget: image }) => setPixels(`${image.naturalWidth} × ${image.naturalHeight}`)}
          onError={() => setBroken(url)}
        />
      </div>
      <div className="row image-facts">
        <span className="grow dim">{pixels}</span>
        <Segments
          value={scale}
          options={[
            ["fit", "Fit"],
            ["full", "Actual size"],
          ]}
          onChange={setScale}
        />
      </div>
    </>
  );
}
