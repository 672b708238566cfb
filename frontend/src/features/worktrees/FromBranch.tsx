import { Command } from "cmdk";
import { GitBranch as BranchIcon, Cloud } from "lucide-react";
import { useEffect, useState } from "react";
import { explain, type GitBranch } from "../../api";
import { useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { focusOn } from "../../state/layout";
import { closeDialog } from "../../state/overlays";
import { setPlace } from "../../state/worktrees";
import { age } from "../../ui/format";
import { Picker } from "../../ui/Picker";
import { branchChoices } from "../git/branchChoices";

/** Chooses the branch from which the open chat's worktree will start. */
export default function FromBranch() {
  const { project } = useCheckout();
  const chat = useChats(({ active }) => active);
  const [query, setQuery] = useState("");
  const [branches, setBranches] = useState<GitBranch[] | string>("Loading…");
  useEffect(() => {
    project.api.gitBranches().then(setBranches, (error) => setBranches(explain(error)));
  }, [project]);
  const matches = typeof branches === "string" ? [] : branchChoices(branches, query);
  return (
    <Picker
      title="Start the worktree from a branch"
      query={query}
      empty={typeof branches === "string" ? branches : "No matching branches."}
      onQuery={setQuery}
      onClose={closeDialog}
    >
      {matches
        .filter((branch) => typeof branch !== "string")
        .map(({ name, remote, time_ms }) => (
          <Command.Item
            key={`${remote} ${name}`}
            value={`${remote} ${name}`}
            title={name}
            className="list-row"
            onSelect={() => {
              setPlace(project, chat, { from: name });
              closeDialog();
              focusOn("composer");
            }}
          >
            {remote ? <Cloud className="dim" /> : <BranchIcon className="dim" />}
            <span className="grow clip">{name}</span>
            <span className="dim">{age(time_ms)}</span>
          </Command.Item>
        ))}
    </Picker>
  );
}
