// Bottega's own errors: the log, and damaged data.
import { api, explain } from "../api";
import type { Checkout } from "./checkout";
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

const showDamagedData = (notice: string) => toast({ text: explain(notice), isError: true, stays: true });

export function logUncaughtErrors() {
  window.addEventListener("error", ({ error, message }) => {
    // A resize that takes a second frame is reported as an error, but is harmless.
    if (!message.startsWith("ResizeObserver")) logError(error ?? message);
  });
  window.addEventListener("unhandledrejection", ({ reason }) => logError(reason));
}

export function reportDamagedData(checkout: Checkout) {
  checkout.onReload(() => checkout.api.takeDamage().then((notices) => notices.forEach(showDamagedData), showError));
}

export async function openLog(checkout: Checkout) {
  const path = await api.logPath();
  closeDialog();
  openFile(checkout, (await checkout.api.findFile(".", path)) || path);
  focusOn("editor");
}
