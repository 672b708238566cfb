// A scripted agent of the Agent Client Protocol. Its folder has the steps of the next prompt, and a log of what it is sent.
import { spawn, spawnSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";

const inFolder = (name) => `${import.meta.dirname}/${name}`;
const has = (name) => existsSync(inFolder(name));
if (process.argv.includes("login")) {
  writeFileSync(inFolder("signed-in"), "");
  console.log("Signed in.");
  process.exit();
}
writeFileSync(inFolder("pid"), String(process.pid));

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
async function receive() {
  const { value, done } = await lines.next();
  if (done) process.exit();
  appendFileSync(inFolder("log"), `${value}\n`);
  return JSON.parse(value);
}
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const update = (update) => send({ method: "session/update", params: { sessionId: "s", update } });
const say = (text, sessionUpdate = "agent_message_chunk") => update({ sessionUpdate, content: { type: "text", text } });

const chosen = { model: "small", mode: "auto" };
const offered = { model: ["small", "large"], mode: ["auto", "default", "plan"] };
const configOptions = () =>
  Object.entries(offered).map(([id, values]) => {
    const options = values.map((value) => ({ value, name: value }));
    return { id, name: id, category: id, type: "select", currentValue: chosen[id], options };
  });

let calls = 0;
function run(command, toolCallId = `call ${++calls}`) {
  const { stdout, status } = spawnSync("sh", ["-c", command], { encoding: "utf8" });
  const _meta = { terminal_output: { data: stdout }, terminal_exit: { exit_code: status } };
  update({ sessionUpdate: "tool_call", toolCallId, title: "Run", kind: "execute", rawInput: { command }, status: "completed", _meta });
}

async function ask(toolCall) {
  const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({ optionId: kind, name: kind, kind }));
  send({ id: "ask", method: "session/request_permission", params: { sessionId: "s", toolCall, options } });
  for (;;) {
    const { id, result } = await receive();
    if (id === "ask") return result.outcome.optionId === "allow_once";
  }
}

async function play() {
  const steps = JSON.parse(readFileSync(inFolder("steps"), "utf8"));
  writeFileSync(inFolder("steps"), '[{"Say": "Done."}]');
  for (const step of steps) {
    const toolCallId = `call ${++calls}`;
    if (step.Say) say(step.Say);
    for (let n = 0; n < step.Flood; n++) say("hm ", "agent_thought_chunk");
    if (step.Update) update(step.Update);
    if (step.Line) console.log(step.Line);
    if (step.Detach) spawn("sh", ["-c", step.Detach], { detached: true, stdio: "ignore" });
    if (step.Run) run(step.Run);
    if (step.Ask && (await ask({ toolCallId, kind: "execute", rawInput: { command: step.Ask } }))) run(step.Ask, toolCallId);
    if (step.Request) await ask({ toolCallId, ...step.Request });
    if (step.Hang) await new Promise(() => setInterval(() => {}, 1000));
    if (step.Crash) process.exit(writeSync(2, step.Crash) && 3);
  }
  return { stopReason: "end_turn", usage: { inputTokens: 10, cachedReadTokens: 90, outputTokens: 5, totalTokens: 105 } };
}

function open() {
  const availableCommands = [{ name: "compact", description: "Summarise" }, { name: "audit", description: "Look for trouble" }];
  setImmediate(update, { sessionUpdate: "available_commands_update", availableCommands });
  return { sessionId: "s", configOptions: configOptions() };
}

const methods = {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: { loadSession: !has("forgetful") },
    authMethods: [{ type: "terminal", id: "login", name: "Account", args: ["login"] }],
  }),
  "session/new": open,
  "session/load": () => say("A replayed message.") ?? open(),
  "session/set_config_option": ({ configId, value }) => {
    chosen[configId] = value;
    return { configOptions: configOptions() };
  },
  "session/prompt": play,
};

for (;;) {
  const { id, method, params } = await receive();
  if (id === undefined || !method) continue;
  if (method === "session/prompt" && has("locked") && !has("signed-in")) send({ id, error: { code: -32000, message: "Who are you?" } });
  else send({ id, result: await methods[method](params) });
}
