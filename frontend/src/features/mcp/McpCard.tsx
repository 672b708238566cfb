import { useCheckout } from "../../state/checkout";
import "./mcp.css";
import { ExternalLink, Plug } from "lucide-react";
import type { ReactNode } from "react";
import { api, type McpForm, type McpProgress, type ToolCall } from "../../api";
import { showError } from "../../state/overlays";
import { openFile } from "../../state/tabs";
import { Button } from "../../ui/Button";
import { scrollable } from "../../ui/scrollable";
import { revealHidden } from "../approvals/revealHidden";
import { QuestionForm } from "../chat/QuestionForm";
import { Pictures } from "../web/Pictures";
import { Values } from "./Values";

export default function McpCard({
  chat,
  id,
  call,
  mark,
}: {
  chat: string;
  id: number;
  call: ToolCall;
  mark: ReactNode;
}) {
  const checkout = useCheckout();
  const { status, error, view } = call;
  if (!view.mcp) return null;
  const { server, tool, resource, progress, form, structured, saved } = view.mcp;
  const asks = form && status === "waiting";
  return (
    <>
      <div className="card-row mcp-call">
        <Plug className={asks ? "accent" : "dim"} aria-label="MCP" />
        <span className="clip dim">{server}</span>
        <code className="grow clip" title={tool ?? resource}>
          {tool ?? resource}
        </code>
        {!asks && mark}
      </div>
      <Values label="Arguments" values={view.mcp.arguments} />
      {progress && status === "running" && <Progress progress={progress} />}
      {asks && <Question key={form.serial} chat={chat} id={id} server={server} form={form} />}
      {(error || view.output) && (
        <pre ref={scrollable} className={`card-body selectable mcp-text ${status === "failed" ? "removed" : ""}`}>
          {error || view.output}
        </pre>
      )}
      <Values label="Result" values={structured} />
      <Pictures pictures={view.pictures} label={`Image from ${server}`} />
      {saved && (
        <button type="button" className="card-row dim" title={saved} onClick={() => openFile(checkout, saved)}>
          Open the full result
        </button>
      )}
    </>
  );
}

function Progress({ progress: { done, total, message } }: { progress: McpProgress }) {
  const amount = (n: number) => n.toLocaleString("en", { maximumFractionDigits: 2 });
  return (
    <div className="card-body mcp-progress">
      <div className="row dim">
        <span className="grow clip">{message || "Working"}</span>
        {total ? `${amount(done)} of ${amount(total)}` : amount(done)}
      </div>
      {total && <progress aria-label="Progress" value={done} max={total} />}
    </div>
  );
}

function Question({ chat, id, server, form }: { chat: string; id: number; server: string; form: McpForm }) {
  const checkout = useCheckout();
  const { message, url, fields = [] } = form;
  return (
    <section className="question mcp-form" aria-label={`Question from ${server}`}>
      <div className="card-body selectable">
        <h3>{url ? `${server} asks you to visit ${hostOf(url)}` : `${server} asks`}</h3>
        <p className="whole">{message}</p>
        {url && <pre className="dim">{revealHidden(url)}</pre>}
      </div>
      <QuestionForm
        typed
        name={`${chat} ${id} ${form.serial}`}
        fields={fields}
        labels={["Decline", url ? "Continue" : "Answer"]}
        send={(choices) => checkout.api.choose(chat, id, choices)}
      >
        {url && (
          <Button onClick={() => api.openLink(url).catch(showError)}>
            <ExternalLink /> Open the page
          </Button>
        )}
      </QuestionForm>
    </section>
  );
}

/** The host in ASCII, so that a look-alike letter shows. */
function hostOf(url: string): string {
  try {
    return new URL(url).host;
  } catch {
    return "a page";
  }
}
