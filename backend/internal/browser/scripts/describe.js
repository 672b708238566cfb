// The body of a script for element.ask. It describes the element e, with the styles that argument names, or else those that matter.
const view = e.ownerDocument.defaultView;

function selectorOf(node) {
  const root = node.getRootNode();
  const steps = [];
  for (let at = node; at; at = at.parentElement) {
    const classes = [...at.classList].slice(0, 2).map((name) => `.${CSS.escape(name)}`);
    let step = at.id ? `#${CSS.escape(at.id)}` : at.localName + classes.join("");
    const siblings = [...at.parentNode.children];
    if (siblings.filter((other) => other.matches(step)).length > 1) step += `:nth-child(${siblings.indexOf(at) + 1})`;
    steps.unshift(step);
    if (root.querySelectorAll(steps.join(" > ")).length === 1) break;
  }
  return (root.host ? `${selectorOf(root.host)} >>> ` : "") + steps.join(" > ");
}

// A copy in a document with no window runs and loads nothing.
function htmlOf(node) {
  const copy = document.implementation.createHTMLDocument().importNode(node, true);
  for (const inner of [copy, ...copy.querySelectorAll("*")]) {
    if (inner.matches("script, style, svg")) inner.replaceChildren();
    if (inner.matches("input[type=password], input[type=hidden]")) inner.removeAttribute("value");
    for (const attribute of inner.attributes) if (attribute.value.length > 1200) attribute.value = `${attribute.value.slice(0, 60)}…`;
  }
  return copy.outerHTML.slice(0, 20000);
}

function stylesOf(node) {
  const computed = view.getComputedStyle(node);
  const line = (name) => `${name}: ${computed.getPropertyValue(name).slice(0, 300)}`;
  if (argument?.length) return argument.map(line);
  const always = ["display", "color", "font-family", "font-size", "font-weight"];
  const unlessPlain = `position inset z-index box-sizing margin padding border border-radius background-color background-image box-shadow
    opacity transform overflow visibility line-height letter-spacing text-align text-transform text-decoration-line white-space
    max-width min-width max-height min-height flex align-self flex-flow justify-content align-items gap grid-template-columns`.split(/\s+/);
  const plain = /^(|none|normal|auto|static|visible|start|0px|1|content-box|0 1 auto|row( nowrap)?|rgba\(0, 0, 0, 0\)|0px none .*)$/;
  return [...always, ...unlessPlain.filter((name) => !plain.test(computed.getPropertyValue(name)))].map(line);
}

// A source map's segments are lists of base64 numbers, each a step from the same number in the segment before.
function numbersOf(segment) {
  const numbers = [];
  let [value, shift] = [0, 0];
  for (const letter of segment) {
    const digit = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".indexOf(letter);
    value += (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    numbers.push(value & 1 ? -(value >> 1) : value >> 1);
    [value, shift] = [0, 0];
  }
  return numbers;
}

// locate gives a line and a column, from 1, in the script at the address.
async function original(address, locate) {
  const signal = AbortSignal.timeout(3000);
  const script = await (await fetch(address, { signal })).text();
  const [line, column] = locate(script);
  const link = [...script.matchAll(/^\/\/# sourceMappingURL=(\S+)/gm)].at(-1)[1];
  const inline = link.match(/^data:.*?;base64,(.*)/)?.[1];
  const base = inline ? address : new URL(link, address);
  const map = inline
    ? JSON.parse(new TextDecoder().decode(Uint8Array.from(atob(inline), (byte) => byte.charCodeAt(0))))
    : await (await fetch(base, { signal })).json();
  let [source, sourceLine, found] = [0, 0];
  for (const [n, segments] of map.mappings.split(";", line).entries()) {
    let at = 0;
    for (const numbers of segments.split(",").map(numbersOf)) {
      at += numbers[0] ?? 0;
      if (numbers.length < 4) continue;
      [source, sourceLine] = [source + numbers[1], sourceLine + numbers[2]];
      if (n === line - 1 && (at < column || !found)) found = { file: map.sources[source], line: sourceLine + 1 };
    }
  }
  return { file: decodeURIComponent(new URL(found.file, base).pathname), line: found.line };
}

const isLibrary = (file) => file.includes("node_modules");
const componentOf = (file) => file.split(/[/\\]/).at(-1).replace(/\.\w+$/, "");

// Vite's React plugin adds lines to a file before its JSX is numbered. The source map leads from that number to the real line.
async function lineOfJSX({ fileName, lineNumber }) {
  const client = e.ownerDocument.querySelector('script[src$="/@vite/client"]');
  if (!client) return lineNumber;
  const locate = (script) => {
    const lines = script.slice(0, script.match(`lineNumber: ${Number(lineNumber)},`).index).split("\n");
    return [lines.length, lines.at(-1).length + 1];
  };
  const address = new URL(`../@fs/${fileName.replace(/^\//, "")}`, client.src);
  return original(address, locate).then(({ line }) => line, () => 0);
}

// React 18 keeps the place of an element's JSX, and React 19 a stack whose second frame is that place.
async function react(node) {
  const key = Object.keys(node).find((name) => name.startsWith("__reactFiber$"));
  for (let fiber = node[key]; fiber; fiber = fiber._debugOwner) {
    const { type, name } = fiber._debugOwner ?? {};
    const component = type?.displayName ?? type?.name ?? type?.render?.name ?? name;
    const place = fiber._debugSource;
    if (place?.fileName && !isLibrary(place.fileName)) return { component, file: place.fileName, line: await lineOfJSX(place) };
    const [, address, line, column] = fiber._debugStack?.stack?.split("\n")[2]?.match(/([\w-]+:\/\/.*):(\d+):(\d+)\)?$/) ?? [];
    if (!address || isLibrary(address)) continue;
    const unmapped = { file: new URL(address).pathname };
    return { component, ...(address.startsWith("http") ? await original(address, () => [+line, +column]).catch(() => unmapped) : unmapped) };
  }
}

// Vue tells only the file. The line comes from the inspector of its developer tools, where that is on.
function vue(node) {
  for (let instance = node.__vueParentComponent; instance; instance = instance.parent) {
    const { __file: file, __name, name } = instance.type;
    if (!file || isLibrary(file)) continue;
    const marked = node.dataset?.vInspector ?? node.__vnode?.props?.__v_inspector;
    const [, markedFile, line] = marked?.match(/^(.*):(\d+):\d+$/) ?? [];
    return { component: name ?? __name ?? componentOf(file), file: markedFile ?? file, line: Number(line ?? 0) };
  }
}

// Before version 5, Svelte counted lines from 0 and gave a char too.
function svelte(node) {
  const place = node.__svelte_meta?.loc;
  if (place && !isLibrary(place.file)) return { component: componentOf(place.file), file: place.file, line: place.line + ("char" in place ? 1 : 0) };
}

async function sourceOf(node) {
  for (let at = node; at; at = above(at)) {
    const found = svelte(at) ?? vue(at) ?? (await react(at));
    if (found) return { component: String(found.component ?? "").slice(0, 200), file: String(found.file).slice(0, 1000), line: Math.trunc(found.line) || 0 };
  }
}

const { x, y, width, height } = e.getBoundingClientRect();
const described = { tag: e.localName, selector: selectorOf(e), html: htmlOf(e), styles: stylesOf(e), box: { x, y, width, height } };
return sourceOf(e).then((source) => ({ ...described, ...source }), () => described);
