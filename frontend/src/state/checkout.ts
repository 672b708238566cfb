// A working tree as the page sees it. It is passed explicitly to all that acts on it, so a late reply cannot reach another checkout.
import { createContext, use } from "react";
import { type Api, apiOf, type CallOptions, type Event } from "../api";

let opened = 0;
const never = new Promise<never>(() => {});

export class Checkout {
  /** Distinguishes two openings of the same path. */
  readonly serial = ++opened;
  /** The opened folder's own checkout, which holds what all of them share. */
  readonly project: Checkout;
  /** The project's open checkouts. */
  readonly all: Set<Checkout>;
  readonly api: Api;
  /** Set while another of the project's checkouts is on screen. */
  hidden = false;
  private readonly life = new AbortController();
  private readonly listeners = new Set<(event: Event | "reload") => void>();
  private readonly stops = new Set<() => void>();
  private readonly queues = new Map<string, Promise<unknown>>();
  private leaving?: Promise<unknown>;

  constructor(
    readonly path: string,
    project?: Checkout,
  ) {
    this.project = project ?? this;
    this.all = (project?.all ?? new Set<Checkout>()).add(this);
    this.api = this.apiWith({});
  }

  /** Once the checkout has closed, no call is sent and none is answered. The same path may be open again by then. */
  apiWith(options: CallOptions): Api {
    const { signal } = this.life;
    const call = async (send: () => Promise<unknown>) => {
      if (this.project.leaving) await this.project.leaving;
      return signal.aborted ? never : send().finally(() => signal.aborted && never);
    };
    return new Proxy(apiOf(this.path, { signal, ...options }), {
      get:
        (api, name) =>
        (...args: unknown[]) =>
          call(() => Reflect.get(api, name)(...args)),
    });
  }

  /** Runs the steps of one name one at a time. Without a step, it waits for those before. */
  inOrder<T>(name: string, step?: () => T | Promise<T>): Promise<T> {
    const result = (this.queues.get(name) ?? Promise.resolve()).then(step);
    this.queues.set(name, Promise.allSettled([result]));
    return result;
  }

  /** Calls stop when the checkout closes, or when the function that it returns is called. */
  onClose(stop: () => void): () => void {
    const stopNow = () => {
      this.stops.delete(stopNow);
      stop();
    };
    this.stops.add(stopNow);
    return stopNow;
  }

  onEvent(type: Event["type"], listener: (event: Event) => void) {
    return this.listen((event) => event !== "reload" && event.type === type && listener(event));
  }

  /** Calls load when the checkout has opened, and again whenever events were missed. */
  onReload(load: () => void) {
    return this.listen((event) => event === "reload" && load());
  }

  /** Listens for the window gaining the focus. A hidden worktree is not notified. */
  onFocus(listener: () => void) {
    const heard = () => (this.hidden && this !== this.project) || listener();
    window.addEventListener("focus", heard);
    return this.onClose(() => window.removeEventListener("focus", heard));
  }

  tell(event: Event | "reload") {
    for (const listener of this.listeners) listener(event);
  }

  /** Holds back the project's calls while Go closes it. If closing fails, they are sent. */
  async closeAfter(leave: Promise<unknown>) {
    const closed = leave.then(() => this.close());
    this.leaving = Promise.allSettled([closed]);
    await closed.finally(() => {
      this.leaving = undefined;
    });
  }

  /** Closing the project's own checkout also closes the others. */
  close() {
    this.all.delete(this);
    if (this === this.project) for (const other of this.all) other.close();
    this.life.abort();
    this.listeners.clear();
    for (const stop of this.stops) stop();
  }

  private listen(listener: (event: Event | "reload") => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

/** A placeholder while no folder is open. It can call the services that need no folder. */
export const noCheckout = new Checkout("");

export const CheckoutContext = createContext(noCheckout);

/** It never changes during a component's life, except in the frame, the Agents list and the message box. */
export const useCheckout = () => use(CheckoutContext);
