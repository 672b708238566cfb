// What has gone wrong in Bottega itself: the log, and damaged data.
import { api, explain } from "../api";
import { onReload } from "./feed";
import { focusOn } from "./layout";
import { closeDialog, showError, toast } from "./overlays";
import { openFile } from "./tabs";

const maxLogged = 200;
const logged = new Set<string>();

/** Logs each error once, so that one in a loop cannot flood the log. */
function logError(error: unknown) {
  const text = `${error}\n${(error instanceof Error && error.stack) || ""}`;
  if (logged.has(text) || logged.size >= maxLogged) return;
  logged.add(text);
  api.logError(text).catch(() => {});
}

const showDamage = (notice: string) => toast({ text: explain(notice), isError: true, stays: true });

export function followFaults() {
  window.addEventListener("error", ({ error, message }) => {
    // A resize that takes a second frame is reported as an error, and is none.
    if (!message.startsWith("ResizeObserver")) logError(error ?? message);
  });
  window.addEventListener("unhandledrejection", ({ reason }) => logError(reason));
  onReload(() => api.takeDamage().then((notices) => notices.forEach(showDamage), showError));
}

export async function openLog() {
  const path = await api.logPath();
  closeDialog();
  openFile((await api.findFile(".", path)) || path);
  focusOn("editor");
}
