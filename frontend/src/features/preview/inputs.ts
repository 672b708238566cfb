// Turns the window's events into the page's, and sends them in order.
import type { PreviewInput } from "../../api";

type Held = Pick<KeyboardEvent, "altKey" | "ctrlKey" | "metaKey" | "shiftKey">;

const modifiersOf = ({ altKey, ctrlKey, metaKey, shiftKey }: Held) =>
  +altKey + 2 * +ctrlKey + 4 * +metaKey + 8 * +shiftKey;

/** On a Mac these come from the menu bar, which a browser with no window lacks. */
const macCommands: Record<string, string> = { a: "selectAll", c: "copy", x: "cut", z: "undo" };

export function keyInput(kind: "keyDown" | "keyUp", press: Held & Pick<KeyboardEvent, "key" | "code" | "keyCode">) {
  const { key, code, keyCode, ctrlKey, altKey, metaKey, shiftKey } = press;
  const input: PreviewInput = { kind, key, code, key_code: keyCode, modifiers: modifiersOf(press) };
  if (kind === "keyUp") return input;
  // Windows reports AltGr as Control and Alt.
  const types = !metaKey && (!ctrlKey || altKey);
  if (types && (key === "Enter" || [...key].length === 1)) input.text = key === "Enter" ? "\r" : key;
  if (metaKey) input.command = shiftKey && key.toLowerCase() === "z" ? "redo" : macCommands[key];
  return input;
}

const buttons = ["left", "middle", "right"];

export function mouseInput(kind: PreviewInput["kind"], event: MouseEvent, at: { x: number; y: number }): PreviewInput {
  const changes = kind === "mousePressed" || kind === "mouseReleased";
  const button = changes ? buttons[event.button] : event.buttons & 1 ? "left" : undefined;
  const clicks = changes ? event.detail || 1 : 0;
  return { kind, ...at, button, buttons: event.buttons, clicks, modifiers: modifiersOf(event) };
}

/** One batch is on its way at a time. Moves and turns of the wheel that wait behind it are joined. */
export function inputQueue(send: (batch: PreviewInput[]) => Promise<unknown>) {
  let waiting: PreviewInput[] = [];
  let sending = false;
  async function drain() {
    for (sending = true; waiting.length > 0; ) {
      const batch = waiting;
      waiting = [];
      await send(batch);
    }
    sending = false;
  }
  return (input: PreviewInput) => {
    const last = waiting.at(-1);
    if (last?.kind === input.kind && (input.kind === "mouseMoved" || input.kind === "mouseWheel")) {
      const sum = (name: "delta_x" | "delta_y") => (last[name] ?? 0) + (input[name] ?? 0);
      waiting[waiting.length - 1] = { ...input, delta_x: sum("delta_x"), delta_y: sum("delta_y") };
    } else waiting.push(input);
    if (!sending) drain();
  };
}
