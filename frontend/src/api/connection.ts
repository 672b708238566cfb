import { base64ToBytes } from "./bytes";
import type { Event } from "./generated";

export interface CallOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
  /** Calls with the same queue run one at a time, in the order in which they were made. */
  queue?: string;
}

const utf8 = new TextDecoder();

function decode<T>(base64: string): T {
  return JSON.parse(utf8.decode(base64ToBytes(base64)));
}

export async function call(_checkout: string, method: string, args: unknown[], _options: CallOptions) {
  return decode<unknown>(await window.go.app.Bridge.Call(method, JSON.stringify(args)));
}

/** Follows a checkout's events, which arrive in order, one batch a frame. */
export function onEvents(_checkout: string, listener: (batch: Event[]) => void): () => void {
  return window.runtime.EventsOn("events", (payload) => listener(decode(payload)));
}
