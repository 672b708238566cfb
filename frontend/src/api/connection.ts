// The page's end of the pipe to Go's rpc server.
import { base64ToBytes } from "./bytes";
import type { Event } from "./generated";

export interface CallOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
  /** Calls with the same checkout and queue run one at a time, in the order in which they were made. */
  queue?: string;
}

interface Answer {
  id: number;
  result?: unknown;
  error?: string;
  item?: unknown;
}

const utf8 = new TextDecoder();
/** It grows with each load of the page, and so tells Go to drop the calls of the last. */
const connectionNumber = Math.max(Date.now(), Number(globalThis.sessionStorage?.connection ?? 0) + 1);
const waiting = new Map<number, (answer: Answer) => void>();
let sent = 0;

function send(message: object) {
  if (sent === 0) {
    sessionStorage.connection = connectionNumber;
    window.runtime.EventsOn(`answer-${connectionNumber}`, (line) => {
      const answer: Answer = JSON.parse(utf8.decode(base64ToBytes(line)));
      waiting.get(answer.id)?.(answer);
    });
  }
  const text = JSON.stringify(message);
  window.go.app.Bridge.Write(connectionNumber, sent++, text);
}

/** An object, so that tests can answer in place of Go. */
export const connection = {
  call(checkout: string, method: string, args: unknown[], options: CallOptions, onItem?: (item: unknown) => void) {
    return new Promise<unknown>((resolve, reject) => {
      const { signal, queue } = options;
      signal?.throwIfAborted();
      const id = sent;
      const cancel = () => send({ id, cancel: true });
      send({ id, checkout, method, arguments: args, queue });
      signal?.addEventListener("abort", cancel);
      waiting.set(id, (answer) => {
        if ("item" in answer) return signal?.aborted || onItem?.(answer.item);
        waiting.delete(id);
        signal?.removeEventListener("abort", cancel);
        return answer.error === undefined ? resolve(answer.result) : reject(new Error(answer.error));
      });
    });
  },
};

/** Follows a checkout's events, which arrive in order, one batch a frame. Approvals wait only while a page follows. */
export function onEvents(checkout: string, listener: (batch: Event[]) => void): () => void {
  const following = new AbortController();
  // It fails only for a folder that has closed, as every other call then says.
  connection.call(checkout, "Follow", [], following, (batch) => listener(batch as Event[])).catch(() => {});
  return () => following.abort();
}
