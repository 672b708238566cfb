import { GitFork } from "lucide-react";
import type { Message } from "../../api";
import { useChats } from "../../state/chats";
import { useCheckout } from "../../state/checkout";
import { useWorktrees } from "../../state/worktrees";
import { Button } from "../../ui/Button";
import { Spinner } from "../../ui/Status";
import { useHasCommit } from "./useHasCommit";

export function ForkButton({ chat, turn, message }: { chat: string; turn: number; message: Message }) {
  const checkout = useCheckout();
  const possible = useHasCommit();
  const busy = useWorktrees((worktrees) => Boolean(worktrees.busy[chat]));
  const inSubagent = useChats(({ subagent }) => subagent?.id === chat);
  if (!possible || inSubagent) return null;
  return (
    <Button
      look="quiet"
      aria-label="Fork into a worktree"
      title={"Fork into a worktree\nStarts a new chat from before this message, with the files as they were then"}
      disabled={busy}
      onClick={async () => (await import("./actions")).forkChat(checkout, chat, turn, message)}
    >
      {busy ? <Spinner /> : <GitFork />} Fork
    </Button>
  );
}
