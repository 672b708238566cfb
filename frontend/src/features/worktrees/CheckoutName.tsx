import { ChevronRight } from "lucide-react";
import { useStore } from "zustand";
import { useCheckout } from "../../state/checkout";
import { useGit } from "../../state/git";
import { useWorktrees } from "../../state/worktrees";
import { BranchButton } from "../git/BranchButton";

/** Says in the title bar which checkout is on screen. known is the folder's branch as it was before git's status came. */
export function CheckoutName({ known }: { known?: string }) {
  const { path, project } = useCheckout();
  const worktree = useWorktrees(({ list }) => list.find((each) => each.path === path));
  const folderBranch = useStore(useGit.of(project), ({ status }) => status?.branch ?? known);
  const showsBranch = useGit(({ status }) => Boolean(status?.branch ?? status?.operation));
  if (!worktree) return <BranchButton known={known} />;
  return (
    <>
      <span className="clip dim folder-branch">{folderBranch}</span>
      <ChevronRight className="dim" />
      <span className="pill accent worktree-name" title={path}>
        <span className="clip">worktree {worktree.name}</span>
      </span>
      {showsBranch && <BranchButton />}
    </>
  );
}
