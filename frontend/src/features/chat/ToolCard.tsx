import {
  ArrowRightLeft,
  Check,
  ChevronRight,
  CircleAlert,
  FileMinus,
  FilePen,
  FilePlus,
  Keyboard,
  Wrench,
} from "lucide-react";
import { useState } from "react";
import type { FileLink, ToolCall, ViewKind } from "../../api";
import { useCheckout } from "../../state/checkout";
import { useCurrentPath } from "../../state/moves";
import { revealInReview, useReview } from "../../state/review";
import { openFile } from "../../state/tabs";
import { backgroundOutcome, useTerminals } from "../../state/terminals";
import { Button } from "../../ui/Button";
import { Code } from "../../ui/Code";
import { FileName } from "../../ui/FileName";
import { lazy } from "../../ui/lazy";
import { Counts, Spinner } from "../../ui/Status";
import { scrollable } from "../../ui/scrollable";
import { ApprovalCard } from "../approvals/ApprovalCard";
import { CommandCard } from "./CommandCard";
import { QuestionCard } from "./QuestionCard";
import { RunAgain } from "./RunAgain";
import { TodoCard } from "./TodoCard";

const LintsCard = lazy(() => import("../problems/LintsCard"), null);
const McpCard = lazy(() => import("../mcp/McpCard"), null);
const SubagentCard = lazy(() => import("./SubagentCard"), null);
const WebCard = lazy(() => import("../web/WebCard"), null);

const webKinds = new Set<ViewKind>(["fetch", "links", "image", "browser"]);

export function ToolCard({ chat, id, call }: { chat: string; id: number; call: ToolCall }) {
  const { approval, view, status } = call;
  // One call may ask several questions in a row, and each needs an answer of its own.
  if (approval) return <ApprovalCard key={approval.reason} chat={chat} id={id} approval={approval} view={view} />;
  if (view.kind === "lints") return <LintsCard call={call} mark={<StatusMark call={call} />} />;
  if (view.agent) return <SubagentCard call={call} agent={view.agent} mark={<StatusMark call={call} />} />;
  if (view.kind === "question" && !call.error) return <QuestionCard chat={chat} id={id} call={call} />;
  if (view.kind === "todos") return <TodoCard chat={chat} id={id} todos={view.todos ?? []} />;
  if (view.kind === "mode" && status === "done") {
    return (
      <p className="row dim" role="status">
        <ArrowRightLeft /> Switched to {view.subject} mode. {view.detail}
      </p>
    );
  }
  if (view.kind === "mcp") {
    return (
      <div className="card">
        <McpCard chat={chat} id={id} call={call} mark={<StatusMark call={call} />} />
        <ChangedFiles files={view.files} />
      </div>
    );
  }
  if (view.kind && webKinds.has(view.kind)) {
    return (
      <div className="card">
        <WebCard call={call} mark={<StatusMark call={call} />} />
        <ChangedFiles files={view.files} />
      </div>
    );
  }
  if (view.kind === "command") {
    return (
      <div className="card">
        <CommandCard call={call} mark={<StatusMark call={call} />} />
        {view.missing && <RunAgain chat={chat} id={id} view={view} />}
        <ChangedFiles files={view.files} />
      </div>
    );
  }
  if (view.kind === "edit" && status === "done" && view.files) {
    return (
      <div className="card">
        <ChangedFiles files={view.files} />
      </div>
    );
  }
  return <PlainCard call={call} />;
}

const titles: Record<string, string> = {
  ApplyPatch: "Edit",
  EditNotebook: "Edit",
  Shell: "Command",
  Task: "Subagent",
  TodoWrite: "Checklist",
  AskQuestion: "Question",
  SwitchMode: "Switch mode",
  ReadLints: "Lints",
  WebFetch: "Fetch",
  WebSearch: "Search the web",
  GenerateImage: "Image",
};

function PlainCard({ call }: { call: ToolCall }) {
  const [open, setOpen] = useState(false);
  const { name, view, error } = call;
  // Only a hosted agent's calls end without a kind.
  const output = !view.kind && view.output;
  const Icon = view.kind === "terminal" ? Keyboard : titles[name] === "Edit" ? FilePen : Wrench;
  return (
    <div className="card">
      <div className="card-row">
        <Icon className="dim" />
        <span className="card-title">{(view.kind === "terminal" && view.detail) || (titles[name] ?? name)}</span>
        <code className="grow clip dim" title={view.subject}>
          {view.subject}
        </code>
        {(error || output) && (
          <Button look="quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
            {error ? "Details" : "Output"}
          </Button>
        )}
        <StatusMark call={call} />
      </div>
      {open && <pre className="card-body selectable">{error ?? output}</pre>}
    </div>
  );
}

function StatusMark({ call: { status, view } }: { call: ToolCall }) {
  const outcome = useTerminals((terminals) => (view.background ? backgroundOutcome(terminals, view) : view.exit_code));
  if (status === "denied" || status === "stopped") return <span className="pill">{status}</span>;
  if (status === "failed") return <CircleAlert className="removed" aria-label="Failed" />;
  if (status === "streaming" && view.subject) return <span className="pill">queued</span>;
  if (status !== "done") return <Spinner />;
  if (typeof outcome === "string") return <span className="pill">{outcome}</span>;
  if (outcome) return <span className="pill removed">exit {outcome}</span>;
  return <Check className="added" aria-label="Done" />;
}

const maxFiles = 6;

function ChangedFiles({ files = [] }: { files?: FileLink[] }) {
  const [all, setAll] = useState(false);
  const shown = all || files.length <= maxFiles ? files : files.slice(0, maxFiles - 1);
  return (
    <>
      {shown.map((file) => (
        <ChangedFile key={file.path} file={file} />
      ))}
      {shown.length < files.length && (
        <button type="button" className="card-row dim" onClick={() => setAll(true)}>
          Show {files.length - shown.length} more files
        </button>
      )}
    </>
  );
}

const fileIcons = { added: FilePlus, modified: FilePen, deleted: FileMinus };

function ChangedFile({ file: { path: named, line, status = "modified", added, removed, patch } }: { file: FileLink }) {
  const checkout = useCheckout();
  const moved = useCurrentPath(named);
  const path = status === "deleted" ? named : moved;
  const [open, setOpen] = useState(false);
  const pending = useReview((review) => review.pending?.files?.some((file) => file.path === path));
  const Icon = fileIcons[status];
  const gone = !pending && status === "deleted";
  const link = (
    <button
      type="button"
      className="card-row"
      title={path}
      disabled={gone}
      onClick={() => (pending ? revealInReview(checkout, path) : openFile(checkout, path, line))}
    >
      <Icon className="dim" aria-label={status} />
      <FileName path={path} />
      <Counts added={added} removed={removed} />
      <span className="dim">{pending ? "Review" : gone ? "Deleted" : "Open"}</span>
    </button>
  );
  if (!patch) return link;
  return (
    <>
      <div className="edit-row">
        <button
          type="button"
          aria-label={`Diff of ${path}`}
          title="Show what this edit changed"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <ChevronRight className="dim chevron" />
        </button>
        {link}
      </div>
      {open && (
        <pre ref={scrollable} className="card-body edit-diff selectable">
          <Code text={patch} hint="diff" />
        </pre>
      )}
    </>
  );
}
