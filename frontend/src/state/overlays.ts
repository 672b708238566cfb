// Overlays above the workbench: toasts, questions and dialogs.
import { create } from "zustand";
import { explain } from "../api";

interface Toast {
  id: number;
  text: string;
  isError?: boolean;
  /** It reports something that the user must not miss, and stays until it is dismissed. */
  stays?: boolean;
  action?: { label: string; run: () => void };
}

export interface Question {
  title: string;
  text: string;
  items?: string[];
  confirm: string;
  /** A third button, for `choose`. */
  other?: string;
}

type Answer = boolean | "other";

type DialogName =
  | "settings"
  | "files"
  | "commands"
  | "file-symbols"
  | "symbols"
  | "rename-symbol"
  | "history"
  | "rename"
  | "branches"
  | "stage-chat"
  | "pull-request"
  | "worktree-from"
  | "create-branch"
  | "compare"
  | "help";

export type SettingsPage =
  | "models"
  | "agents"
  | "rules"
  | "approvals"
  | "mcp"
  | "web"
  | "index"
  | "tab"
  | "languages"
  | "worktrees"
  | "appearance";

interface Overlays {
  toasts: Toast[];
  question?: Question & { answer: (given: Answer) => void };
  dialog?: DialogName;
  settingsPage?: SettingsPage;
}

export const useOverlays = create<Overlays>(() => ({ toasts: [] }));

const maxToasts = 3;
const toastMs = 8000;
const errorMs = 20_000;
let lastToast = 0;
let held = false;

/** Toasts are not dismissed automatically while one is hovered or focused. */
export function holdToasts(hold: boolean) {
  held = hold;
}

export function dismissToast(id: number) {
  useOverlays.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));
}

function expire(id: number, ms: number) {
  setTimeout(() => (held ? expire(id, ms) : dismissToast(id)), ms);
}

/** Shows a toast for a while, and returns its id. Unless it is an error, the next toast also dismisses it. */
export function toast(shown: Omit<Toast, "id">): number {
  const id = ++lastToast;
  useOverlays.setState(({ toasts }) => {
    const kept = toasts.filter((other) => other.isError && other.text !== shown.text);
    return { toasts: [...kept, { ...shown, id }].slice(-maxToasts) };
  });
  if (!shown.stays) expire(id, shown.isError ? errorMs : toastMs);
  return id;
}

export function showError(error: unknown) {
  toast({ text: explain(error), isError: true });
}

export const ask = (question: Question) => choose(question).then((given) => given === true);

export function choose(question: Question): Promise<Answer> {
  useOverlays.getState().question?.answer(false);
  return new Promise((resolve) => {
    const answer = (given: Answer) => {
      useOverlays.setState({ question: undefined });
      resolve(given);
    };
    useOverlays.setState({ question: { ...question, answer } });
  });
}

export function openDialog(dialog: DialogName) {
  useOverlays.setState({ dialog, settingsPage: undefined });
}

export function openSettings(settingsPage: SettingsPage) {
  useOverlays.setState({ dialog: "settings", settingsPage });
}

export function closeDialog() {
  useOverlays.setState({ dialog: undefined });
}
