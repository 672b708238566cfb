import { useEffect } from "react";
import { useChatModel } from "../../state/chatModel";
import { useCheckout } from "../../state/checkout";
import { useGuard } from "../../state/guard";
import { clearAgentStart, startAgent, useAgentStart, useHostedAgents } from "../../state/hosted";
import { Notice } from "../../ui/Status";
import { SignIn } from "./SignIn";

interface Props {
  chat: string;
  running: boolean;
  /** Set while the user is writing a message. */
  writing: boolean;
  /** Set while the message box shows an error of its own. */
  failed: boolean;
}

/** Starts a chat's hosted agent while the user writes to it, and says what keeps it from starting. */
export function AgentStatus({ chat, running, writing, failed }: Props) {
  const checkout = useCheckout();
  const name = useChatModel(({ models }) => models?.choice.agent);
  const title = useChatModel(({ models }) => models?.hosted?.title);
  const { chosen, problem, needsSignIn } = useAgentStart();
  // Trusting the folder or installing the agent may be what it was waiting for.
  const trusted = useGuard(({ trust }) => trust?.trusted);
  const program = useHostedAgents(({ agents }) => agents?.find((agent) => agent.name === name)?.program);
  const wanted = !!name && !running && (writing || !!chosen);
  useEffect(() => {
    if (wanted) startAgent(checkout, chat);
    else clearAgentStart(checkout, chat);
  }, [checkout, chat, name, wanted, trusted, program]);
  if (!wanted || failed) return null;
  if (problem) return <Notice tone="error">{problem}</Notice>;
  if (!needsSignIn) return null;
  return (
    <div className="row" role="status">
      <span className="grow">{title} needs you to sign in.</span>
      <SignIn chat={chat} />
    </div>
  );
}
