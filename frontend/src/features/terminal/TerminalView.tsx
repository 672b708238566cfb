import { MessageSquarePlus } from "lucide-react";
import { useCallback, useEffect, useRef, useState } from "react";
import { api } from "../../api";
import { quoteInChat } from "../../state/chats";
import { type Checkout, useCheckout } from "../../state/checkout";
import { useFocusRequest } from "../../state/layout";
import { showError } from "../../state/overlays";
import { newTerminal, useTerminals } from "../../state/terminals";
import { releaseKeys } from "../../state/typeAhead";
import { Button } from "../../ui/Button";
import { isShortcut, terminalShortcut } from "../../ui/keys";
import { useContextMenu } from "../../ui/Menu";
import { FindBar } from "./FindBar";
import { attachScreen, type Screen } from "./screen";

function addToChat(checkout: Checkout, { xterm }: Screen) {
  quoteInChat(checkout, "From the terminal:", xterm.getSelection());
  xterm.clearSelection();
}

function actionsOn(checkout: Checkout, screen: Screen, find: () => void) {
  const { xterm } = screen;
  return [
    { label: "Copy", letter: "C", needsSelection: true, run: () => api.copy(xterm.getSelection()).catch(showError) },
    { label: "Paste", letter: "V", run: () => api.paste().then((text) => xterm.paste(text), showError) },
    { label: "Add to chat", letter: "L", needsSelection: true, run: () => addToChat(checkout, screen) },
    { label: "Find", letter: "F", run: find },
    { label: "Clear", letter: "K", run: () => xterm.clear() },
  ].map((action) => ({ ...action, shortcut: terminalShortcut(action.letter) }));
}

/** An idle terminal accepts no keys, so it has no cursor and explains why when the user tries to type. */
export function TerminalView({ id, idle }: { id: string; idle: boolean }) {
  const checkout = useCheckout();
  const frame = useRef<HTMLDivElement>(null);
  const [screen, setScreen] = useState<Screen>();
  const [finding, setFinding] = useState(false);
  const [hasSelection, setHasSelection] = useState(false);
  const find = useCallback(() => {
    setFinding(true);
    // A bar that is open already takes the focus too.
    frame.current?.parentElement?.querySelector<HTMLElement>(".find-bar input")?.focus();
  }, []);

  useEffect(() => {
    if (!frame.current) return;
    const attached = attachScreen(checkout, id, frame.current);
    const { xterm } = attached;
    setScreen(attached);
    const sizes = new ResizeObserver(attached.fit);
    sizes.observe(frame.current);
    const selections = xterm.onSelectionChange(() => setHasSelection(xterm.hasSelection()));
    xterm.attachCustomKeyEventHandler((press) => {
      const action = actionsOn(checkout, attached, find).find(({ shortcut }) => isShortcut(press, shortcut));
      if (!action) return true;
      press.preventDefault();
      if (press.type === "keydown" && (xterm.hasSelection() || !action.needsSelection)) action.run();
      return false;
    });
    return () => {
      sizes.disconnect();
      selections.dispose();
      useTerminals.set(checkout, { focused: false });
    };
  }, [id, find]);
  const input = () => frame.current?.querySelector("textarea") ?? null;
  const takeKeys = () => {
    input()?.focus();
    const typed = releaseKeys();
    if (typed) screen?.xterm.input(typed);
  };
  useFocusRequest("terminal", takeKeys, Boolean(screen));
  const wanted = useTerminals((terminals) => terminals.wanted);
  useEffect(() => {
    if (!screen || !wanted) return;
    useTerminals.set(checkout, { wanted: undefined });
    const action = actionsOn(checkout, screen, find).find(({ letter }) => letter === wanted);
    if (action?.needsSelection && !screen.xterm.hasSelection()) showError("Select some text in the terminal first.");
    else action?.run();
  }, [screen, wanted, find]);

  const actions = screen ? actionsOn(checkout, screen, find) : [];
  const offered = actions.filter(({ needsSelection }) => hasSelection || !needsSelection);
  const [openMenu, menu] = useContextMenu({ label: "Terminal", groups: [offered] }, input);

  return (
    <div className={`pane terminal-view ${idle ? "idle" : ""}`}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: xterm.js puts its own input inside */}
      <div
        ref={frame}
        className="pane"
        onContextMenu={openMenu}
        onFocus={() => useTerminals.set(checkout, { focused: true })}
        onBlur={() => useTerminals.set(checkout, { focused: false })}
      />
      {menu}
      {idle && (
        <p className="row dim idle-note">
          The agent's terminal takes input only while a command runs.
          <Button onClick={() => newTerminal(checkout).catch(showError)}>Open a terminal</Button>
        </p>
      )}
      {screen && finding && <FindBar screen={screen} onClose={() => setFinding(false)} />}
      {screen && hasSelection && !finding && (
        <Button className="over-terminal" shortcut={terminalShortcut("L")} onClick={() => addToChat(checkout, screen)}>
          <MessageSquarePlus /> Add to chat
        </Button>
      )}
    </div>
  );
}
