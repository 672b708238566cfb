import "./web.css";
import { AppWindow, ChevronRight, Globe, Image, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ToolCall, WebLink } from "../../api";
import { count } from "../../ui/format";
import { scrollable } from "../../ui/scrollable";
import { Pictures } from "./Pictures";

const linksAtFirst = 3;

/** What a call's first row says. */
function heading({ name, status, view }: ToolCall) {
  const { kind, subject = "", detail, links = [] } = view;
  if (kind === "fetch") return { Icon: Globe, title: "Fetch", subject: bare(links[0]?.url ?? subject), detail };
  if (kind === "image") return { Icon: Image, title: "Image", subject: detail };
  if (kind === "browser") return { Icon: AppWindow, title: name.replace(/^Browser/, ""), subject: bare(subject) };
  return { Icon: Search, title: "Search", subject, detail: status === "done" && count(links.length, "result") };
}

function bare(address: string) {
  return address.replace(/^https?:\/\//, "");
}

/** A fetched page, a search, a generated image or a step of the browser. */
export default function WebCard({ call, mark }: { call: ToolCall; mark: ReactNode }) {
  const { view, error, status } = call;
  const [chosen, setChosen] = useState<boolean>();
  const { Icon, title, subject, detail } = heading(call);
  const isSearch = view.kind === "links";
  const output = (error ?? view.output)?.replace(/^<\/?web_content.*\n?/gm, "").trim();
  const open = chosen ?? (status === "failed" || (view.kind === "browser" && !!(view.output || view.detail)));
  const links = view.links ?? [];
  return (
    <>
      <button type="button" className="card-row web-row" aria-expanded={open} onClick={() => setChosen(!open)}>
        <Icon className="dim" />
        <span className="card-title">{title}</span>
        <span className="grow clip dim" title={subject}>
          {subject}
        </span>
        {detail && <small className="dim">{detail}</small>}
        {mark}
        <ChevronRight className="dim chevron" />
      </button>
      {isSearch && <Links links={open ? links : links.slice(0, linksAtFirst)} snippets={open} />}
      {open && (
        <div ref={scrollable} className="card-body web-detail selectable">
          {!isSearch && links.map((link) => <Link key={link.url} link={link} />)}
          {view.kind === "fetch" && links.length === 0 && <p className="dim">{view.subject}</p>}
          {view.kind !== "fetch" && view.detail && <p className="dim">{`${isSearch ? "By " : ""}${view.detail}`}</p>}
          {output && <pre>{output}</pre>}
        </div>
      )}
      <Pictures pictures={view.pictures} label={view.kind === "browser" ? "Screenshot" : (view.subject ?? "Image")} />
    </>
  );
}

function Links({ links, snippets }: { links: WebLink[]; snippets: boolean }) {
  if (links.length === 0) return null;
  return (
    <ul className="card-body web-links" aria-label="Results">
      {links.map((link) => (
        <li key={link.url}>
          <Link link={link} />
          {snippets && link.snippet && <p className="dim selectable">{link.snippet}</p>}
        </li>
      ))}
    </ul>
  );
}

/** A page chooses its own title, so the host is shown beside it. */
function Link({ link: { url, title } }: { link: WebLink }) {
  if (!/^https?:\/\//i.test(url)) return <p className="clip dim">{url}</p>;
  return (
    <p className="row">
      <a className="clip" href={url} title={url}>
        {title ?? url}
      </a>
      {title && <small className="clip dim">{hostOf(url)}</small>}
    </p>
  );
}

function hostOf(url: string) {
  try {
    return new URL(url).host.replace(/^www\./, "");
  } catch {
    return "";
  }
}
