import "./worktrees.css";
import { FolderGit2 } from "lucide-react";
import { useEffect, useState } from "react";
import type { Worktree } from "../../api";
import { useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { useWorktrees } from "../../state/worktrees";
import { Button } from "../../ui/Button";
import { age, size } from "../../ui/format";
import { Empty, Spinner } from "../../ui/Status";
import { deleteWorktree, openWorktree, removeWorktree, restoreWorktree } from "./actions";

export default function WorktreesPage() {
  const { path } = useCheckout();
  const list = useWorktrees((worktrees) => worktrees.list);
  if (list.length === 0) {
    const hint = path ? "Choose New worktree in the message box of a new chat." : "Open a folder to see its worktrees.";
    return <Empty icon={FolderGit2} title="No worktrees" hint={hint} />;
  }
  return (
    <div className="worktrees-page">
      <p className="dim">
        Removing a worktree frees most of its disk space. Its commits and files are saved, and Restore brings them back.
      </p>
      <ul>
        {list
          .toSorted((a, b) => b.created_ms - a.created_ms)
          .map((worktree) => (
            <Row key={worktree.name} worktree={worktree} />
          ))}
      </ul>
    </div>
  );
}

function Row({ worktree }: { worktree: Worktree }) {
  const { project } = useCheckout();
  const { name, path, branch, removed, used_ms } = worktree;
  const busy = useWorktrees((worktrees) => worktrees.busy[name]);
  const running = useChats(({ list }) => list.some((chat) => chat.running && chat.worktree === name));
  const [use, setUse] = useState("");
  useEffect(() => {
    const leaving = new AbortController();
    const measure = () => project.apiWith({ signal: leaving.signal }).worktreeDiskUse(name);
    const measured = project.inOrder("disk use", measure).then(size, () => "size unknown");
    measured.then((text) => leaving.signal.aborted || setUse(text));
    return () => leaving.abort();
  }, [project, name, removed]);
  const used = age(used_ms) === "now" ? "used just now" : `used ${age(used_ms)} ago`;
  const facts = [removed && "Removed", running && "An agent is working", use, used, branch && `branch ${branch}`];
  const action = (label: string, run: typeof openWorktree) => (
    <Button aria-label={`${label} ${name}`} onClick={() => run(project, worktree)}>
      {label}
    </Button>
  );
  return (
    <li className="row">
      <div className="grow">
        <div className={`clip ${removed ? "dim" : ""}`} title={path}>
          {name}
        </div>
        <small className="dim">{facts.filter(Boolean).join(" · ")}</small>
      </div>
      {busy && <Spinner />}
      {!busy && (removed ? action("Delete", deleteWorktree) : action("Open", openWorktree))}
      {!busy && !running && (removed ? action("Restore", restoreWorktree) : action("Remove", removeWorktree))}
    </li>
  );
}
