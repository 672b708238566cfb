import { renderToStaticMarkup } from "react-dom/server";
import { expect, test, vi } from "vitest";
import { revealHidden } from "../approvals/revealHidden";
import { Markdown } from "./Markdown";

vi.mock("./CodeBlock", () => ({ CodeBlock: ({ text }) => <pre>{text}</pre> }));
vi.mock("./PlaceLink", () => ({ PlaceLink: ({ target, children }) => <u data-to={target}>{children}</u> }));

const html = (text) => renderToStaticMarkup(<Markdown text={text} />);

test("HTML, images and scripted links stay text", () => {
  const page = html('<img src=x onerror="go()">\n\na <b>c</b> ![pic](https://a.test/p.png) [x](javascript:go())');
  expect(page).not.toMatch(/<img|<b>|href="javascript/);
  expect(page).toContain("&lt;img src=x");
  expect(page).toContain('<a href="https://a.test/p.png"');
});

test("lists, tables and inline marks are drawn", () => {
  const page = html("2. **a** `b<c`\n3. d\n\n| e |\n|--:|\n| f |");
  expect(page).toContain('<ol start="2"><li><strong>a</strong> <code>b&lt;c</code></li><li>d</li></ol>');
  expect(page).toContain('<td style="text-align:right">f</td>');
});

test("a path with a line is a link in prose, in code and as a target, and never inside another link", () => {
  const page = html("See a.ts:4, `b.ts:5`, `c.ts`, [`d.ts:6`](src/d.ts#L6) and [e.ts:7](https://a.test).");
  expect([...page.matchAll(/data-to="(.*?)"/g)].map(([, to]) => to)).toEqual(["a.ts:4", "b.ts:5", "src/d.ts#L6"]);
});

test("a command shows its hidden characters", () => {
  expect(revealHidden("a\u202eb\r\n\tc")).toBe("a\\u{202e}b\\u{d}\n\tc");
});
