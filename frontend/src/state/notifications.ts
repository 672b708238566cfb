import { api, type Event } from "../api";
import { useChats } from "./chats";
import type { Checkout } from "./checkout";

const maxBody = 200;

function notificationFor({ type, item, outcome, text }: Event): [title: string, body: string] | undefined {
  const approval = item?.tool?.approval;
  if (approval) return ["Waiting for you", `${approval.reason}: ${approval.subject}`];
  if (item?.tool?.status === "waiting") return ["Waiting for you", item.tool.view.questions?.[0]?.prompt ?? ""];
  if (type !== "turn_ended" || outcome === "stopped") return undefined;
  return outcome === "done" ? ["Finished", text ?? ""] : ["Failed", "Open the chat to see why."];
}

/** Tells the desktop when the agent waits or finishes while the window is in the background. */
export function notifyOf(checkout: Checkout, event: Event) {
  const [title, body] = notificationFor(event) ?? [];
  if (!title || document.hasFocus()) return;
  const chat = useChats.get(checkout).list.find(({ id }) => id === (event.parent ?? event.chat));
  const shortened = [...(body ?? "")].slice(0, maxBody).join("");
  // A desktop without notifications is not an error: the chat list and the status bar say the same.
  api.notify(chat ? `${title}: ${chat.title}` : title, shortened).catch(() => undefined);
}
