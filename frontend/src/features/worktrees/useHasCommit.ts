import { useGit } from "../../state/git";
import { useSession } from "../../state/session";

/** Whether there is a commit to start a worktree from. Until git's status comes, a branch is taken to have one. */
export function useHasCommit(): boolean {
  const branch = useSession(({ folder }) => folder?.branch);
  return useGit(({ status }) => Boolean(status ? status.head : branch));
}
