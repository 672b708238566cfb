import { ChevronDown, ChevronRight, LogOut, Pencil, RotateCw, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { api, explain, type McpServer, type McpState } from "../../api";
import { useCheckout } from "../../state/checkout";
import { coalesce } from "../../state/coalesce";
import { refreshMcp } from "../../state/mcp";
import { ask, closeDialog, openSettings, showError } from "../../state/overlays";
import { openFile } from "../../state/tabs";
import { Button, IconButton, Segments } from "../../ui/Button";
import { count } from "../../ui/format";
import { Notice } from "../../ui/Status";
import { scrollable } from "../../ui/scrollable";
import { commandLine } from "./draft";
import { Values } from "./Values";

const states: Record<McpState, string> = {
  off: "Off",
  untrusted: "Not trusted",
  invalid: "Invalid",
  starting: "Starting",
  ready: "Ready",
  needs_sign_in: "Sign-in required",
  failed: "Failed",
};

function sourceOf({ source, file }: McpServer): string {
  const project = /[\\/]\.mcp\.json$/.test(file) ? ".mcp.json" : ".cursor/mcp.json";
  return { settings: "your settings", home: "~/.cursor/mcp.json", workspace: project }[source];
}

interface Props {
  server: McpServer;
  /** The server of the same name that this folder uses in its place. */
  shadowedBy?: McpServer;
  onEdit: () => void;
}

export function ServerRow({ server, shadowedBy, onEdit }: Props) {
  const checkout = useCheckout();
  const { name, state, source, file, tools = [] } = server;
  const [open, setOpen] = useState(false);
  const Chevron = open ? ChevronDown : ChevronRight;
  const runs = !["off", "untrusted", "invalid"].includes(state);
  const act = (work: () => Promise<unknown>) => () => work().catch(showError);
  const remove = async () => {
    const text = "The server is removed from your settings and stopped in every folder.";
    if (await ask({ title: `Remove ${name}?`, text, confirm: "Remove" }))
      await checkout.api.setMcpServer(name, "", null).then(() => refreshMcp(checkout));
  };
  const openDefinition = () => {
    closeDialog();
    openFile(checkout, source === "workspace" ? sourceOf(server) : file);
  };
  return (
    <section className="card mcp-server" aria-label={shadowedBy ? `${name}, from ${sourceOf(server)}` : name}>
      <div className="card-row">
        <button
          type="button"
          className="row grow"
          title={`Details of ${name}`}
          aria-expanded={open}
          disabled={!!shadowedBy}
          onClick={() => setOpen(!open)}
        >
          <Chevron className="dim" />
          <span className={`mcp-dot ${state}`} />
          <h3 className="clip">{name}</h3>
          <span className="dim clip">
            {state === "ready" ? `Ready, ${count(tools.length, "tool")}` : states[state]}
          </span>
        </button>
        {server.signed_in && (
          <IconButton
            icon={LogOut}
            label={`Sign out of ${name}`}
            onClick={act(() => checkout.api.signOutOfMcp(name))}
          />
        )}
        {runs && (
          <IconButton
            icon={RotateCw}
            label={`Restart ${name}`}
            onClick={act(() => checkout.api.restartMcpServer(name))}
          />
        )}
        <IconButton icon={Pencil} label={`Edit ${name}`} onClick={source === "settings" ? onEdit : openDefinition} />
        {source === "settings" && <IconButton icon={Trash2} label={`Remove ${name}`} onClick={act(remove)} />}
        {!shadowedBy && (
          <button
            type="button"
            role="switch"
            className="mcp-switch"
            aria-label={`Use ${name} in this folder`}
            title="Turn on or off for this folder"
            aria-checked={state !== "off"}
            onClick={act(() => checkout.api.enableMcpServer(name, state === "off"))}
          />
        )}
      </div>
      {shadowedBy && (
        <p className="card-body dim">
          This server is from {sourceOf(server)}. The folder uses the server of the same name from{" "}
          {sourceOf(shadowedBy)}. Rename one to use both.
        </p>
      )}
      <ServerProblem server={server} />
      {open && <Details server={server} />}
    </section>
  );
}

/** Why a server is not working, and how to fix it. */
function ServerProblem({ server: { name, state, problem = "", sign_in_url: page } }: { server: McpServer }) {
  const checkout = useCheckout();
  const [busy, setBusy] = useState(false);
  function signIn() {
    setBusy(true);
    checkout.api
      .signInToMcp(name)
      .then(api.openLink)
      .catch(showError)
      .finally(() => setBusy(false));
  }
  if (page) {
    return (
      <div className="card-body row">
        <p className="grow">Finish signing in in your browser.</p>
        <Button onClick={() => api.copy(page).catch(showError)}>Copy the link</Button>
        <Button onClick={() => checkout.api.restartMcpServer(name).catch(showError)}>Cancel</Button>
      </div>
    );
  }
  if (state === "needs_sign_in") {
    return (
      <div className="card-body row">
        <p className="grow selectable">{problem ? explain(problem) : "This server requires you to sign in."}</p>
        <Button look="primary" aria-label={`Sign in to ${name}`} disabled={busy} onClick={signIn}>
          Sign in
        </Button>
      </div>
    );
  }
  if (state === "untrusted") {
    return (
      <div className="card-body row">
        <p className="grow">The server starts when you trust this folder.</p>
        <Button onClick={() => openSettings("approvals")}>See what would run</Button>
      </div>
    );
  }
  if (state !== "failed" && state !== "invalid") return null;
  return (
    <div className="card-body whole">
      <Notice tone="error">{explain(problem)}</Notice>
    </div>
  );
}

function Details({ server }: { server: McpServer }) {
  const { name, state, definition, version, tools, prompts, resources } = server;
  const [tab, setTab] = useState<"offers" | "log">(state === "ready" ? "offers" : "log");
  const facts = [`From ${sourceOf(server)}`, version, resources && count(resources, "resource")];
  return (
    <>
      <div className="card-body">
        <pre className="selectable">{definition.url ?? commandLine(definition)}</pre>
        <div className="row">
          <span className="grow dim clip">{facts.filter(Boolean).join(" · ")}</span>
          <Segments
            value={tab}
            options={[
              ["offers", "Tools"],
              ["log", "Log"],
            ]}
            onChange={setTab}
          />
        </div>
      </div>
      {tab === "log" && <Log name={name} />}
      {tab === "offers" && (
        <>
          {!tools && (
            <p className="card-body dim">
              {state === "ready" ? "This server has no tools." : "Tools are listed when the server is ready."}
            </p>
          )}
          <Values label="Tools" values={tools} />
          <Values label="Commands" values={prompts} />
        </>
      )}
    </>
  );
}

function Log({ name }: { name: string }) {
  const checkout = useCheckout();
  const [text, setText] = useState<string>();
  useEffect(() => {
    const load = coalesce(async () => setText(await checkout.api.mcpLog(name).catch(explain)));
    load();
    return checkout.onEvent("mcp_logged", (event) => event.text === name && load());
  }, [name]);
  return (
    <div ref={scrollable} className="card-body output mcp-log" role="log" aria-label={`Log of ${name}`}>
      <pre className="selectable">
        {text === "" ? "No output yet. The log appears here when the server starts." : text}
      </pre>
    </div>
  );
}
