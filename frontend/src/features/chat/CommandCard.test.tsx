import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { CommandCard } from "./CommandCard";

test.each([
  ["full", "unsandboxed"],
  ["read", "read-only"],
  ["sandbox", "sandboxed"],
])("a command with %s access has the badge %s", (access, badge) => {
  const call = { name: "Shell", status: "done", view: { subject: "make", access } };
  expect(renderToStaticMarkup(<CommandCard call={call} mark={null} />)).toContain(`>${badge}</span>`);
});
