import { MessageCircleQuestion } from "lucide-react";
import type { ToolCall } from "../../api";
import { useCheckout } from "../../state/checkout";
import { answerOf, QuestionForm } from "./QuestionForm";

export function QuestionCard({ chat, id, call }: { chat: string; id: number; call: ToolCall }) {
  const checkout = useCheckout();
  const { subject, questions = [], choices = [] } = call.view;
  const waiting = call.status === "waiting";
  return (
    <section className={`card question ${waiting ? "waiting" : ""}`} aria-label="Question">
      <div className="card-row">
        <MessageCircleQuestion className={waiting ? "accent" : "dim"} />
        <h3 className="grow">{subject || "A question for you"}</h3>
        {call.status === "stopped" && <span className="pill">stopped</span>}
      </div>
      {waiting ? (
        <QuestionForm
          name={`${chat} ${id}`}
          fields={questions.map((question) => ({ question, answer: { question: question.id } }))}
          send={(chosen) => checkout.api.choose(chat, id, chosen)}
        />
      ) : (
        questions.map((question) => (
          <div key={question.id} className="card-body selectable">
            <p className="dim">{question.prompt}</p>
            <p>{answerOf(question, choices) || "Not answered"}</p>
          </div>
        ))
      )}
    </section>
  );
}
