// This folder alone touches Wails.
import { type CallOptions, connection } from "./connection";
import type { CheckoutApi, HomeApi } from "./generated";

export { type CallOptions, onEvents } from "./connection";
export type * from "./generated";

export type Api = HomeApi & CheckoutApi;

declare global {
  interface Window {
    go: { app: { Bridge: { Write(connection: number, number: number, message: string): Promise<void> } } };
    runtime: {
      EventsOn(name: string, listener: (payload: string) => void): () => void;
      OnFileDrop(listener: (x: number, y: number, paths: string[]) => void, useDropTarget: boolean): void;
    };
  }
}

/** The Go side, for calls that name no checkout. Calls may overtake each other, unless they share a queue. */
export const api: HomeApi = apiOf("");

/** The Go side, for one checkout, which is named by its path. */
export function apiOf(checkout: string, options: CallOptions = {}): Api {
  return new Proxy({} as Api, {
    get:
      (_, name: string) =>
      (...args: unknown[]) =>
        connection.call(checkout, name.charAt(0).toUpperCase() + name.slice(1), args, options),
  });
}

/** Follows the native menus. */
export function onMenuCommand(listener: (id: string) => void): () => void {
  return window.runtime.EventsOn("command", listener);
}

/** Listens for files and folders dropped anywhere on the window. A drop on the Dock has no position. */
export function onDrop(listener: (paths: string[], hasPlace: boolean) => void) {
  window.runtime.OnFileDrop((x, y, paths) => listener(paths, x > 0 || y > 0), false);
}

/** An error as a sentence. */
export function explain(error: unknown): string {
  const text = (error instanceof Error ? error.message : String(error)).trim();
  const startsWithWord = /^[a-z]+[ ,]/.test(text);
  const sentence = startsWithWord ? text.charAt(0).toUpperCase() + text.slice(1) : text;
  return /[.!?…]$/.test(sentence) ? sentence : `${sentence}.`;
}
