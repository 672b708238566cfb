// Markdown becomes React elements and never HTML, so nothing that a model writes can run or load.
import "./markdown.css";
import type { MarkedToken, Token, Tokens } from "marked";
import { createContext, createElement, Fragment, memo, type ReactNode, use, useState } from "react";
import { scrollable } from "../../ui/scrollable";
import { CodeBlock } from "./CodeBlock";
import { growingLexer } from "./growingLexer";
import { PlaceLink } from "./PlaceLink";
import { placeOf, splitAtPlaces } from "./places";

/** Draws the links and images that do not lead to the web. A document in the workspace has its own way. */
export const LocalTargets = createContext({
  link: (href: string, label: ReactNode): ReactNode => (
    <PlaceLink target={href}>
      <span title={href}>{label}</span>
    </PlaceLink>
  ),
  image: (href: string, label: string): ReactNode => <span title={href}>{label}</span>,
});

export function Markdown({ text }: { text: string }) {
  const [lex] = useState(growingLexer);
  return <div className="markdown selectable">{blocks(lex(text))}</div>;
}

/** While a reply streams, only its last block, or the last item of its list, is drawn again. */
const Block = memo(
  ({ token }: { token: Token }) => render(token),
  (before, after) => before.token.raw === after.token.raw && isLoose(before.token) === isLoose(after.token),
);

/** A blank line between later items makes paragraphs of the earlier ones too. */
const isLoose = (token: Token) => "loose" in token && token.loose;

function blocks(tokens: Token[]): ReactNode {
  return tokens.map((token, place) => createElement(Block, { key: place, token }));
}

function all(nodes: ReactNode[]): ReactNode {
  return createElement(Fragment, null, ...nodes);
}

function inner(token: { tokens?: Token[] }, inLink = false): ReactNode {
  return all(token.tokens?.map((child) => render(child, inLink)) ?? []);
}

function decodeEntities(text: string): string {
  return text.replace(
    /&#?\w+;/g,
    (entity) => new DOMParser().parseFromString(entity, "text/html").body.textContent || entity,
  );
}

const onTheWeb = (href: string) => /^https?:\/\//i.test(href);

function Image({ href, label }: { href: string; label: string }) {
  return onTheWeb(href) ? <Link href={href} label={label} /> : use(LocalTargets).image(href, label);
}

function Link({ href, label }: { href: string; label: ReactNode }) {
  if (!onTheWeb(href)) return use(LocalTargets).link(href, label);
  return (
    <a href={href} title={href}>
      {label}
    </a>
  );
}

function table({ header, rows }: Tokens.Table): ReactNode {
  const row = (cells: Tokens.TableCell[], tag: "th" | "td") => (
    <tr>{all(cells.map((cell) => createElement(tag, { style: { textAlign: cell.align ?? "left" } }, inner(cell))))}</tr>
  );
  return (
    <div ref={scrollable} className="table">
      <table>
        <thead>{row(header, "th")}</thead>
        <tbody>{all(rows.map((cells) => row(cells, "td")))}</tbody>
      </table>
    </div>
  );
}

function withPlaces(text: string): ReactNode {
  return all(
    splitAtPlaces(text).map((part, n) =>
      n % 2 ? (
        <PlaceLink key={part} target={part}>
          {part}
        </PlaceLink>
      ) : (
        part
      ),
    ),
  );
}

function render(anyToken: Token, inLink = false): ReactNode {
  const token = anyToken as MarkedToken;
  switch (token.type) {
    case "paragraph":
      return <p>{inner(token)}</p>;
    case "heading":
      return <h3 data-depth={token.depth}>{inner(token)}</h3>;
    case "text":
      if (token.tokens) return inner(token, inLink);
      return inLink ? decodeEntities(token.text) : withPlaces(decodeEntities(token.text));
    case "escape":
      return token.text;
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return createElement(token.type, null, inner(token, inLink));
    case "br":
    case "hr":
      return createElement(token.type);
    case "codespan": {
      const code = <code>{token.text}</code>;
      return !inLink && placeOf(token.text).start ? <PlaceLink target={token.text}>{code}</PlaceLink> : code;
    }
    case "code":
      return <CodeBlock label={token.lang ?? ""} text={token.text} />;
    case "link":
      return <Link href={token.href} label={inner(token, true)} />;
    case "image":
      return <Image href={token.href} label={token.text || token.href} />;
    case "list":
      return createElement(token.ordered ? "ol" : "ul", { start: token.start || undefined }, blocks(token.items));
    case "list_item":
      return <li>{inner(token)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return table(token);
    case "html":
      return token.block ? <p>{token.raw}</p> : token.raw;
    default:
      return null;
  }
}
