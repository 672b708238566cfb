import { Circle, CircleCheck, CircleDot, CircleSlash, ListChecks } from "lucide-react";
import type { Todo } from "../../api";
import { useChats } from "../../state/chats";
import { shownChat, useTranscript } from "../../state/transcript";
import { Fold } from "../../ui/Fold";

const marks = { pending: Circle, in_progress: CircleDot, completed: CircleCheck, cancelled: CircleSlash };

/** The checklist as one call left it. Only the latest is open. */
export function TodoCard({ chat, id, todos }: { chat: string; id: number; todos: Todo[] }) {
  const isShown = useChats(shownChat) === chat;
  const isLatest = useTranscript(
    ({ items }) => isShown && items?.findLast(({ tool }) => tool?.view.kind === "todos")?.id === id,
  );
  const steps = todos.filter(({ status }) => status !== "cancelled");
  const heading = (
    <>
      <ListChecks className="dim" />
      {steps.filter(({ status }) => status === "completed").length} of {steps.length} done
    </>
  );
  return (
    <Fold key={String(isLatest)} className="card todos" heading={heading} startsOpen={isLatest}>
      <ul className="card-body" aria-label="Checklist">
        {todos.map((todo) => {
          const Mark = marks[todo.status];
          return (
            <li key={todo.id} className={todo.status}>
              <Mark aria-label={todo.status.replace("_", " ")} />
              <span className="selectable">{todo.content}</span>
            </li>
          );
        })}
      </ul>
    </Fold>
  );
}
