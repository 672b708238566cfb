import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { explain } from "../../../api";
import { type Checkout, useCheckout } from "../../../state/checkout";
import { perCheckout } from "../../../state/stores";
import { editFile, hasPreview, openFile, setPreviewing } from "../../../state/tabs";
import { onFilesChanged } from "../../../state/tree";
import { LocalTargets, Markdown } from "../../chat/Markdown";
import { isSvg, resolveTarget, slug, svgUrl } from "./targets";

/** The heading that the next page opens on. */
let wantedAnchor = "";

/** How far each page was scrolled when it was last on screen. */
const places = perCheckout(() => new Map<string, number>());

function scrollToAnchor(page: HTMLElement | null, anchor: string) {
  const headings = [...(page?.querySelectorAll("[data-depth]") ?? [])];
  headings.find((heading) => slug(heading.textContent) === anchor.toLowerCase())?.scrollIntoView();
}

/** Front matter would otherwise read as a rule and a heading. */
function withFrontMatterAsCode(text: string): string {
  return text.replace(/^---\n([\s\S]*?)\n---(?=\n|$)/, (_, keys) => `~~~~yaml\n${keys}\n~~~~`);
}

export function MarkdownPage({ path, text }: { path: string; text: string }) {
  const checkout = useCheckout();
  const page = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const scroller = page.current?.parentElement;
    if (wantedAnchor) scrollToAnchor(page.current, wantedAnchor);
    else scroller?.scrollTo({ top: places(checkout).get(path) ?? 0 });
    wantedAnchor = "";
    return () => void places(checkout).set(path, scroller?.scrollTop ?? 0);
  }, [path]);
  const targets = useMemo(() => {
    function follow(file: string, anchor: string) {
      const [, start, end = start] = /^L(\d+)(?:-L?(\d+))?$/.exec(anchor) ?? [];
      if (start) return openFile(checkout, file, Number(start), Number(end));
      if (file === path) return scrollToAnchor(page.current, anchor);
      wantedAnchor = hasPreview(file) ? anchor : "";
      setPreviewing(checkout, file, true);
      editFile(checkout, file);
    }
    return {
      link(href: string, label: ReactNode) {
        const target = resolveTarget(path, href);
        if (!target) return <span title={href}>{label}</span>;
        return (
          <button type="button" className="local-link" title={href} onClick={() => follow(target.path, target.anchor)}>
            {label}
          </button>
        );
      },
      image(href: string, label: string) {
        if (href.startsWith("data:image/")) return <img src={href} alt={label} />;
        const target = resolveTarget(path, href);
        return target ? <LocalImage path={target.path} label={label} /> : <span title={href}>{label}</span>;
      },
    };
  }, [path]);
  return (
    <div ref={page} className="markdown-page">
      <LocalTargets value={targets}>
        <Markdown text={withFrontMatterAsCode(text)} />
      </LocalTargets>
    </div>
  );
}

async function imageUrl(checkout: Checkout, path: string): Promise<string> {
  const { kind, content } = await checkout.api.document(path);
  if (kind === "image") return content;
  if (kind === "text" && isSvg(path)) return svgUrl(content);
  throw new Error(`${path} is not an image of up to 10 MB`);
}

function LocalImage({ path, label }: { path: string; label: string }) {
  const checkout = useCheckout();
  const [found, setFound] = useState<{ url?: string; problem?: string }>({});
  useEffect(() => {
    const load = () =>
      imageUrl(checkout, path).then(
        (url) => setFound({ url }),
        (error) => setFound({ problem: explain(error) }),
      );
    load();
    return onFilesChanged(checkout, (touches) => touches(path) && load());
  }, [path]);
  if (found.url) return <img src={found.url} alt={label} />;
  return <span className="dim">{found.problem ? `${label} (${found.problem})` : label}</span>;
}
