import { expect, test, vi } from "vitest";
import { answerWith } from "../api/mock";
import { sendDraft } from "./chats";
import { setDraft, useDrafts } from "./drafts";
import { useOverlays } from "./overlays";

let calls: string[] = [];
let kind = "action";
async function Call(method: string, args: string) {
  calls.push(method);
  return btoa(JSON.stringify(method === "Suggest" ? [{ kind, text: JSON.parse(args)[0] }] : []));
}
vi.stubGlobal("window", {});
answerWith(Call);

async function send(text: string) {
  calls = [];
  setDraft("chat", text);
  await sendDraft("chat");
  expect(useDrafts.getState().texts.chat).toBeUndefined();
  return calls.filter((method) => method === "Send" || method === "Compact");
}

test("/compact and /help act in the window, unless they are a part of a message or the project's own", async () => {
  expect(await send("/compact ")).toEqual(["Compact"]);
  expect(await send("/help")).toEqual([]);
  expect(useOverlays.getState().dialog).toBe("help");
  expect(await send("/help me with this")).toEqual(["Send"]);
  kind = "command";
  expect(await send("/compact")).toEqual(["Send"]);
});
