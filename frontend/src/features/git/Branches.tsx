import { useCheckout } from "../../state/checkout";
import "./git.css";
import { Command } from "cmdk";
import { GitBranch as BranchIcon, Check, Cloud, Plus } from "lucide-react";
import { useEffect, useState } from "react";
import { explain, type GitBranch } from "../../api";
import { refreshGit } from "../../state/git";
import { closeDialog } from "../../state/overlays";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { age } from "../../ui/format";
import { Picker } from "../../ui/Picker";
import { Spinner } from "../../ui/Status";
import { type Failure, failureOf } from "./actions";
import { branchChoices } from "./branchChoices";
import { GitFailure } from "./GitFailure";

export default function Branches() {
  const checkout = useCheckout();
  const [query, setQuery] = useState("");
  const [branches, setBranches] = useState<GitBranch[] | string>("Loading…");
  const [outcome, setOutcome] = useState<Failure | "working">();
  useEffect(() => {
    checkout.api.gitBranches().then(setBranches, (error) => setBranches(explain(error)));
  }, []);

  function run(change: Promise<void>) {
    setOutcome("working");
    change.then(closeDialog, (error) => setOutcome(failureOf(error))).finally(() => refreshGit(checkout));
  }

  if (outcome === "working") {
    return (
      <Dialog title="Switch branch" onClose={() => checkout.api.gitStop()}>
        <p className="row dim">
          <Spinner /> Switching branches. Close this dialog to cancel.
        </p>
      </Dialog>
    );
  }
  if (outcome) {
    return (
      <Dialog key="failed" title="Switch branch" onClose={closeDialog}>
        <GitFailure {...outcome} />
        <div className="dialog-actions">
          <Button data-autofocus onClick={() => setOutcome(undefined)}>
            Choose another
          </Button>
        </div>
      </Dialog>
    );
  }
  const all = typeof branches === "string" ? undefined : branches;
  return (
    <Picker
      title="Switch to a branch, or type a new name"
      query={query}
      empty={all ? "Type a name for the first branch." : String(branches)}
      onQuery={setQuery}
      onClose={closeDialog}
    >
      {all &&
        branchChoices(all, query).map((branch) => {
          if (typeof branch === "string") {
            return (
              <Command.Item
                key="create"
                value="create"
                className="list-row"
                onSelect={() => run(checkout.api.gitCreateBranch(branch))}
              >
                <Plus className="dim" />
                <span className="clip">Create branch {branch}</span>
              </Command.Item>
            );
          }
          const Icon = branch.current ? Check : branch.remote ? Cloud : BranchIcon;
          const choose = branch.current ? closeDialog : () => run(checkout.api.gitSwitch(branch));
          const id = `${branch.remote ? "remote" : "local"} ${branch.name}`;
          return (
            <Command.Item key={id} value={id} title={branch.name} className="list-row" onSelect={choose}>
              <Icon className="dim" />
              <span className="grow clip">{branch.name}</span>
              <span className="dim">{branch.current ? "current" : age(branch.time_ms)}</span>
            </Command.Item>
          );
        })}
    </Picker>
  );
}
