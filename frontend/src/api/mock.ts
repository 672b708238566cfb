// For tests: answers the page's calls in place of Go.
import { vi } from "vitest";
import type { Api } from "./generated";

type Handlers = { [Name in keyof Api]?: (...args: Parameters<Api[Name]>) => unknown };

/** A call with no handler fails. */
export function mockApi(handlers: Handlers) {
  const Call = async (method: string, args: string) => {
    const name = (method.charAt(0).toLowerCase() + method.slice(1)) as keyof Api;
    const handler = handlers[name] as ((...args: unknown[]) => unknown) | undefined;
    if (!handler) throw new Error(`the test does not expect ${name}`);
    return btoa(JSON.stringify((await handler(...JSON.parse(args))) ?? null));
  };
  vi.stubGlobal("window", { go: { app: { Bridge: { Call } } }, setTimeout, addEventListener() {} });
}
