import { renderToStaticMarkup } from "react-dom/server";
import { expect, test, vi } from "vitest";
import { CommandCard } from "./CommandCard";

vi.hoisted(() => vi.stubGlobal("navigator", { platform: "Linux" }));

test.each([
  ["full", "unsandboxed"],
  ["read", "read-only"],
  ["sandbox", "sandboxed"],
])("a command with %s access has the badge %s", (access, badge) => {
  const call = { name: "Shell", status: "done", view: { subject: "make", access } };
  expect(renderToStaticMarkup(<CommandCard call={call} mark={null} />)).toContain(`>${badge}</span>`);
});
