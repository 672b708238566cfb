import { ChevronDown, ChevronRight } from "lucide-react";
import { useStore } from "zustand";
import type { PendingFile } from "../../api";
import { useCheckout } from "../../state/checkout";
import { editFile } from "../../state/tabs";
import { Button } from "../../ui/Button";
import { splitPath } from "../../ui/format";
import { Counts } from "../../ui/Status";
import { toggleFile, useSource } from "./source";

export function FileHeader({ file }: { file: PendingFile }) {
  const checkout = useCheckout();
  const { path, status, moved_from: source, commands = [] } = file;
  const list = useSource();
  const collapsed = useStore(list.folds, (folds) => folds.collapsed.includes(path));
  const [folder, name] = splitPath(path);
  return (
    <div className="file-header" data-path={path}>
      <button
        type="button"
        className="row file-name"
        title={path}
        aria-expanded={!collapsed}
        onClick={() => toggleFile(list, path)}
      >
        {collapsed ? <ChevronRight /> : <ChevronDown />}
        <span className="dim clip file-folder">{folder}</span>
        <span className="clip">{name}</span>
      </button>
      <Counts added={file.added} removed={file.removed} />
      <div className="row grow file-facts">
        {source ? (
          <span className="pill" title={source}>
            moved from <code className="clip">{source}</code>
          </span>
        ) : (
          status !== "modified" && <span className="pill">{status === "added" ? "new" : "deleted"}</span>
        )}
        {file.unknown && (
          <span
            className="pill accent"
            title={`This file changed while this command was running, but you may have changed it:\n${commands.at(-1) ?? ""}`}
          >
            author unknown
          </span>
        )}
        {file.committed && (
          <span className="pill" title="The agent has committed this. Rejecting changes the file, and not the commit.">
            committed
          </span>
        )}
        {commands.length > 0 && !file.unknown && (
          <span className="pill changed-by" title={commands.join("\n")}>
            changed by <code className="clip">{commands.at(-1)}</code>
            {commands.length > 1 && ` and ${commands.length - 1} more`}
          </span>
        )}
      </div>
      {status !== "deleted" && (
        <Button look="quiet" onClick={() => editFile(checkout, path)}>
          Open
        </Button>
      )}
      <list.FileActions file={file} />
    </div>
  );
}
