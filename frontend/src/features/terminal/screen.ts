// xterm.js instances live outside React, so that a terminal keeps its screen while it is not shown.
import { FitAddon } from "@xterm/addon-fit";
import { SearchAddon } from "@xterm/addon-search";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { Terminal } from "@xterm/xterm";
import { base64ToBytes, bytesToBase64 } from "../../api/bytes";
import type { Checkout } from "../../state/checkout";
import { coalesce } from "../../state/coalesce";
import { type Layout, useLayout } from "../../state/layout";
import { openTerminalLink } from "../../state/links";
import { showError } from "../../state/overlays";
import { useScheme } from "../../state/settings";
import { perCheckout } from "../../state/stores";
import { openFile } from "../../state/tabs";
import { useTerminals } from "../../state/terminals";
import { fileLinks } from "./links";
import { currentTheme } from "./theme";

export interface Screen {
  element: HTMLElement;
  xterm: Terminal;
  search: SearchAddon;
  fit: () => void;
}

const font = '"JetBrains Mono Variable", ui-monospace, monospace';

/** xterm.js measures its cells once, so the font must be there first. */
export const fontLoaded = document.fonts.load(`12px ${font}`).catch(() => []);

const screensOf = perCheckout((checkout) => {
  const screens = new Map<string, Screen>();
  const restyle = () => {
    for (const { xterm } of screens.values()) xterm.options.theme = currentTheme();
  };
  const speak = ({ spokenTerminals }: Layout) => {
    for (const { xterm } of screens.values()) xterm.options.screenReaderMode = spokenTerminals;
  };
  const keepOnly = (list: { id: string }[]) => {
    for (const [id, screen] of screens) {
      if (list.some((terminal) => terminal.id === id)) continue;
      screens.delete(id);
      screen.xterm.dispose();
    }
  };
  useTerminals.subscribe(checkout, ({ list }) => keepOnly(list));
  for (const stop of [useScheme.subscribe(restyle), useLayout.subscribe(speak), () => keepOnly([])])
    checkout.onClose(stop);
  return screens;
});

/** Shows a terminal's screen in a frame, starting it if this is the first time. */
export function attachScreen(checkout: Checkout, id: string, frame: HTMLElement): Screen {
  const screen = screensOf(checkout).get(id) ?? createScreen(checkout, id, frame);
  screensOf(checkout).set(id, screen);
  frame.replaceChildren(screen.element);
  return screen;
}

function createScreen(checkout: Checkout, id: string, frame: HTMLElement): Screen {
  const described = () => useTerminals.get(checkout).list.find((terminal) => terminal.id === id);
  const openLink = (_: MouseEvent, address: string) =>
    openTerminalLink(checkout, described(), address).catch(showError);
  const xterm = new Terminal({
    fontFamily: font,
    fontSize: fontSize(),
    lineHeight: 1.15,
    scrollback: 10_000,
    minimumContrastRatio: 4.5,
    screenReaderMode: useLayout.getState().spokenTerminals,
    theme: currentTheme(),
    linkHandler: { activate: openLink },
    allowProposedApi: true,
  });
  const [fitter, search] = [new FitAddon(), new SearchAddon()];
  for (const addon of [fitter, search, new Unicode11Addon(), new WebLinksAddon(openLink)]) xterm.loadAddon(addon);
  xterm.unicode.activeVersion = "11";
  xterm.registerLinkProvider(
    fileLinks(
      xterm,
      (name) => checkout.api.findFile(described()?.cwd ?? "", name),
      (...place) => openFile(checkout, ...place),
    ),
  );

  const element = document.createElement("div");
  element.className = "screen";
  frame.replaceChildren(element);
  xterm.open(element);
  // A terminal that has ended has no size to set.
  const sendSize = coalesce(() => checkout.api.resizeTerminal(id, xterm.cols, xterm.rows).catch(() => undefined));
  xterm.onResize(sendSize);
  fitter.fit();
  sendSize();
  connect(checkout, id, xterm, described()?.chat !== undefined).catch(
    () => screensOf(checkout).has(id) && xterm.write("\r\n[disconnected]\r\n"),
  );
  const fit = () => {
    xterm.options.fontSize = fontSize();
    fitter.fit();
  };
  return { element, xterm, search, fit };
}

const fontSize = () => 12 * Number(document.documentElement.style.getPropertyValue("--zoom") || 1);

/** Asks for more output only when the last has been drawn. That is the flow control. */
async function connect(checkout: Checkout, id: string, xterm: Terminal, startsWithOldOutput: boolean) {
  const keys = checkout.apiWith({ queue: `keys ${id}` });
  // Keys for a terminal that has ended go nowhere, as in any terminal.
  const type = (bytes: Iterable<number>) => keys.terminalInput(id, bytesToBase64(bytes)).catch(() => undefined);
  const utf8 = new TextEncoder();
  // Old output may contain terminal queries, whose answers would reach a later program as keystrokes.
  let replaying = false;
  xterm.onData((text) => !(replaying && text.startsWith("\x1b")) && type(utf8.encode(text)));
  xterm.onBinary((text) => type(Array.from(text, (byte) => byte.charCodeAt(0))));
  for (let from = 0; ; ) {
    const { data = "", next, skipped, closed } = await checkout.api.terminalOutput(id, from);
    if (!screensOf(checkout).has(id)) return;
    replaying = startsWithOldOutput && from === 0;
    // CAN ends any escape sequence that the skip cut in two.
    if (skipped) xterm.write("\x18\x1b[0;2m\r\n[output skipped]\x1b[0m\r\n");
    await new Promise<void>((drawn) => xterm.write(base64ToBytes(data), drawn));
    replaying = false;
    if (closed) return;
    from = next;
  }
}
