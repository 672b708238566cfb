// Per-checkout state. It is created on first use, and dropped with the checkout.
import { createStore, type StoreApi, useStore } from "zustand";
import { type Checkout, useCheckout } from "./checkout";
import { coalesce } from "./coalesce";

export function perCheckout<T>(make: (checkout: Checkout) => T): (checkout: Checkout) => T {
  const made = new WeakMap<Checkout, T>();
  return (checkout) => {
    if (!made.has(checkout)) made.set(checkout, make(checkout));
    return made.get(checkout) as T;
  };
}

/** Coalesces each checkout's loads. */
export function loader(load: (checkout: Checkout) => Promise<void>) {
  const of = perCheckout((checkout) => coalesce(() => load(checkout)));
  return (checkout: Checkout) => of(checkout)();
}

export function hookOf<T>(useOwn: (checkout: Checkout) => StoreApi<T>) {
  return <Part = T>(select?: (state: T) => Part) => useStore(useOwn(useCheckout()), select as (state: T) => Part);
}

/** A hook for the state of the checkout on screen. All other code names the checkout that it means. */
export function checkoutStore<T>(start: (checkout: Checkout) => T, owner = (checkout: Checkout) => checkout) {
  const made = perCheckout((checkout) => createStore(() => start(checkout)));
  const of = (checkout: Checkout) => made(owner(checkout));
  return Object.assign(hookOf(of), {
    of,
    get: (checkout: Checkout) => of(checkout).getState(),
    set: (checkout: Checkout, change: Partial<T> | ((now: T) => Partial<T>)) => of(checkout).setState(change),
    subscribe: (checkout: Checkout, listener: (now: T, before: T) => void) =>
      checkout.onClose(of(checkout).subscribe(listener)),
  });
}

/** One store for all the checkouts of a project. */
export const projectStore = <T>(start: () => T) => checkoutStore(start, ({ project }) => project);
