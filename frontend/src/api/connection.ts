// The page's end of the pipe to Go's rpc server.
import { base64ToBytes } from "./bytes";
import type { Event } from "./generated";

export interface CallOptions {
  /** Cancels the call. */
  signal?: AbortSignal;
  /** Calls with the same checkout and queue run one at a time, in the order in which they were made. */
  queue?: string;
  /** The call waits for the earlier ones in its queue, but the later ones do not wait for it. */
  follows?: boolean;
}

interface Answer {
  id: number;
  result?: unknown;
  error?: string;
  item?: unknown;
}

const utf8 = new TextDecoder();
/** Increases with each page load, which tells Go to drop the previous page's calls. */
const connectionNumber = Math.max(Date.now(), Number(globalThis.sessionStorage?.connection ?? 0) + 1);
const waiting = new Map<number, (answer: Answer) => void>();
let calls = 0;
let sent = 0;
const unsent: string[] = [];

/** The messages of one task travel together, because each trip to Go costs the page about a millisecond. */
function send(message: object) {
  if (unsent.push(JSON.stringify(message)) === 1) queueMicrotask(sendNow);
}

export function sendNow() {
  if (unsent.length === 0) return;
  if (sent === 0) {
    sessionStorage.connection = connectionNumber;
    window.runtime.EventsOn(`answer-${connectionNumber}`, (line) => {
      const answer: Answer = JSON.parse(utf8.decode(base64ToBytes(line)));
      waiting.get(answer.id)?.(answer);
    });
  }
  window.go.app.Bridge.Write(connectionNumber, sent++, unsent.splice(0).join("\n"));
}

/** An object, so that tests can answer in place of Go. */
export const connection = {
  call(checkout: string, method: string, args: unknown[], options: CallOptions, onItem?: (item: unknown) => void) {
    return new Promise<unknown>((resolve, reject) => {
      const { signal, queue, follows } = options;
      signal?.throwIfAborted();
      const id = calls++;
      const cancel = () => send({ id, cancel: true });
      send({ id, checkout, method, arguments: args, queue, follows });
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
  // It fails only for a closed folder, which every other call then reports.
  connection.call(checkout, "Follow", [], following, (batch) => listener(batch as Event[])).catch(() => {});
  return () => following.abort();
}
