import { expect, test } from "vitest";
import { mockApi } from "../api/mock";
import { sendDraft } from "./chats";
import { Checkout } from "./checkout";
import { setDraft, useDrafts } from "./drafts";
import { useOverlays } from "./overlays";

const checkout = new Checkout("/shop");

let calls: string[] = [];
let kind = "action";
mockApi({
  suggest: (text) => [{ kind, text }],
  send: () => void calls.push("Send"),
  compact: () => void calls.push("Compact"),
  chats: () => [],
});

async function send(text: string) {
  calls = [];
  setDraft(checkout, "chat", text);
  await sendDraft(checkout, "chat");
  expect(useDrafts.get(checkout).texts.chat).toBeUndefined();
  return calls;
}

test("/compact and /help act in the window, unless they are a part of a message or the project's own", async () => {
  expect(await send("/compact ")).toEqual(["Compact"]);
  expect(await send("/help")).toEqual([]);
  expect(useOverlays.getState().dialog).toBe("help");
  expect(await send("/help me with this")).toEqual(["Send"]);
  kind = "command";
  expect(await send("/compact")).toEqual(["Send"]);
});
