// For tests: answers the page's calls in place of Go.
import { vi } from "vitest";
import type { Api } from ".";
import { connection } from "./connection";

type Handlers = { [Name in keyof Api]?: (...args: Parameters<Api[Name]>) => unknown };

/** A call with no handler fails. The spy that is returned has each call's checkout, method, arguments and options. */
export function mockApi(handlers: Handlers) {
  vi.stubGlobal("window", { setTimeout, addEventListener() {}, removeEventListener() {} });
  return vi.spyOn(connection, "call").mockImplementation(async (_checkout, method, args) => {
    const name = (method.charAt(0).toLowerCase() + method.slice(1)) as keyof Api;
    const handler = handlers[name] as ((...args: unknown[]) => unknown) | undefined;
    if (!handler) throw new Error(`the test does not expect ${name}`);
    return JSON.parse(JSON.stringify((await handler(...JSON.parse(JSON.stringify(args)))) ?? null));
  });
}
