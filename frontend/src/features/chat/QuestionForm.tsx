import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import type { Choice, McpField, Question } from "../../api";
import { useAnswer } from "../../state/answers";
import { showError } from "../../state/overlays";
import { Button } from "../../ui/Button";
import { focusIfFree } from "../../ui/focus";

export function answerOf(question: Question, choices: Choice[]): string {
  const choice = choices.find((other) => other.question === question.id);
  const labels = (question.options ?? []).filter(({ id }) => choice?.options?.includes(id)).map(({ label }) => label);
  return [...labels, choice?.text?.trim()].filter(Boolean).join("; ");
}

interface Props {
  /** Distinguishes this form from those of other calls and chats. */
  name: string;
  fields: McpField[];
  /** Set for an MCP server's form: options allow no free text, and the server checks for missing answers. */
  typed?: boolean;
  /** The names of the two buttons. The first sends no choice at all. */
  labels?: [refuse: string, accept: string];
  /** Further buttons. */
  children?: ReactNode;
  send: (choices: Choice[]) => Promise<void>;
}

export function QuestionForm({ name, fields, typed, labels = ["Skip", "Answer"], children, send }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const [choices, setChoices, forget] = useAnswer(
    `${name} ${JSON.stringify(fields)}`,
    fields.map(({ answer }) => answer),
  );
  const [sent, setSent] = useState(false);
  useEffect(() => {
    const invalid = form.current?.querySelector<HTMLElement>("input[aria-invalid=true]");
    focusIfFree(invalid ?? form.current?.querySelector("input"));
  }, []);
  const canSend = !sent && (typed || fields.some(({ question }) => answerOf(question, choices)));

  function submit(chosen: Choice[]) {
    setSent(true);
    send(chosen).then(forget, (error) => {
      setSent(false);
      showError(error);
    });
  }

  return (
    <form
      ref={form}
      onSubmit={(event) => {
        event.preventDefault();
        if (canSend) submit(choices.length > 0 ? choices : [{ question: "" }]);
      }}
    >
      <div className="question-fields">
        {fields.map((field, n) => (
          <Inputs
            key={field.question.id}
            field={field}
            typed={typed}
            choice={choices[n] as Choice}
            onChoice={(choice) => setChoices(choices.map((other, at) => (at === n ? choice : other)))}
          />
        ))}
      </div>
      <div className="card-row question-actions">
        {children}
        <Button disabled={sent} onClick={() => submit([])}>
          {labels[0]}
        </Button>
        <Button type="submit" look="primary" shortcut={fields.length > 0 ? "Enter" : undefined} disabled={!canSend}>
          {labels[1]}
        </Button>
      </div>
    </form>
  );
}

interface InputsProps {
  field: McpField;
  typed?: boolean;
  choice: Choice;
  onChoice: (choice: Choice) => void;
}

function Inputs({ field: { question, required, hint, format, problem }, typed, choice, onChoice }: InputsProps) {
  const { prompt, options, allow_multiple: several } = question;
  const name = useId();
  const chosen = choice.options ?? [];
  function toggle(id: string) {
    const others = several ? chosen.filter((other) => other !== id) : [];
    onChoice({ ...choice, options: several && chosen.includes(id) ? others : [...others, id] });
  }
  return (
    <fieldset className="card-body">
      <legend className="selectable">
        {prompt} {required && <span className="pill">required</span>}
        {hint && <p className="dim">{hint}</p>}
      </legend>
      {options?.map(({ id, label }) => (
        <label key={id}>
          <input
            type={several ? "checkbox" : "radio"}
            name={name}
            aria-label={label}
            aria-invalid={!!problem}
            checked={chosen.includes(id)}
            onChange={() => toggle(id)}
          />
          {label}
        </label>
      ))}
      {!(typed && options) && (
        <input
          className="input"
          aria-label={typed ? prompt : `Your own answer to: ${prompt}`}
          aria-invalid={!!problem}
          placeholder={typed ? format : "Type your own answer"}
          value={choice.text ?? ""}
          onChange={(change) => onChoice({ ...choice, text: change.target.value })}
        />
      )}
      {problem && (
        <p className="removed" role="alert">
          {problem}
        </p>
      )}
    </fieldset>
  );
}
