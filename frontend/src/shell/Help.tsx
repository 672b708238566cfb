import "./help.css";
import { closeDialog } from "../state/overlays";
import { Dialog } from "../ui/Dialog";
import { shortcutLabel } from "../ui/keys";
import { scrollable } from "../ui/scrollable";
import { commands } from "./commands";

type Row = [typed: string, meaning: string];

const inMessages: Row[] = [
  ["@", "Attach a file, a folder, a rule, a terminal or the git diff"],
  ["/", "Use a command, a skill or an MCP prompt"],
  ["/init", "Write an AGENTS.md for this project"],
  ["/review", "Find bugs in the pending changes, or since a branch that you name"],
  ["/compact", "Summarise this chat, to free the context"],
  [shortcutLabel("Shift+Enter"), "Start a new line"],
];

export default function Help() {
  const shortcuts = commands.flatMap(({ shortcut, title }): Row[] =>
    shortcut ? [[shortcutLabel(shortcut), title]] : [],
  );
  return (
    <Dialog title="Help" onClose={closeDialog}>
      <div ref={scrollable} className="help">
        <Rows heading="In a message" rows={inMessages} />
        <Rows heading="Keyboard shortcuts" rows={shortcuts} />
      </div>
    </Dialog>
  );
}

function Rows({ heading, rows }: { heading: string; rows: Row[] }) {
  return (
    <section>
      <h3>{heading}</h3>
      {rows.map(([typed, meaning]) => (
        <p key={meaning} className="row">
          <span className="grow">{meaning}</span>
          <code className="dim">{typed}</code>
        </p>
      ))}
    </section>
  );
}
