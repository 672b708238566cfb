import { expect, test } from "vitest";
import type { ChatAgent, Mention } from "../api";
import { mockApi } from "../api/mock";
import { useChatModel } from "./chatModel";
import { Checkout } from "./checkout";
import { installAgent, useHostedAgents, withAgentCommands } from "./hosted";
import { useSettings } from "./settings";
import { offeredModes } from "./steering";

const commands = (...names: string[]) => names.map((text): Mention => ({ kind: "command", text }));

test("a hosted agent's commands come first, unless one of ours is typed out", () => {
  const checkout = new Checkout("/shop");
  const hosted: ChatAgent = { title: "Codex", offer: { commands: commands("/review-branch", "/review", "/plan") } };
  useChatModel.of(checkout, "").setState({ models: { choice: { provider: "", model: "" }, hosted } });
  const suggested = (typed: string, ...ours: string[]) =>
    withAgentCommands(checkout, typed, commands(...ours)).map(({ text }) => text);
  expect(suggested("/review", "/review", "/preview")).toEqual(["/review", "/review-branch", "/preview"]);
  expect(suggested("/rev", "/rev")).toEqual(["/rev", "/review-branch", "/review"]);
});

test("only the modes that a hosted agent has are offered, and the current one", () => {
  const names = (hosted?: ChatAgent) => offeredModes(hosted, "ask").map(({ mode }) => mode);
  expect(names()).toEqual(["agent", "plan", "debug", "ask"]);
  expect(names({ title: "New", offer: {} })).toEqual(["agent", "ask"]);
  expect(names({ title: "Claude Code", offer: { modes: ["agent", "plan"] } })).toEqual(["agent", "plan", "ask"]);
});

test("an install shows its failure, and with no model its agent becomes the default", async () => {
  let offline = true;
  let default_agent = "";
  mockApi({
    installAgent: () => (offline ? Promise.reject(new Error("npm is offline")) : undefined),
    setDefaultAgent(name) {
      default_agent = name;
    },
    settings: () => ({ ...useSettings.getState(), default_agent }),
    hostedAgents: () => [],
  });
  await installAgent("codex");
  expect([useHostedAgents.getState().installs.codex?.failure, default_agent]).toEqual(["Npm is offline.", ""]);
  offline = false;
  await installAgent("codex");
  expect([useHostedAgents.getState().installs.codex, default_agent]).toEqual([undefined, "codex"]);
});
