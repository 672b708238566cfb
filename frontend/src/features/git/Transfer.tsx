import { useEffect, useRef, useState } from "react";
import type { GitPrompt } from "../../api";
import { useCheckout } from "../../state/checkout";
import { showError } from "../../state/overlays";
import { Button } from "../../ui/Button";
import { Spinner } from "../../ui/Status";
import { hasTypedSince } from "../../ui/typing";
import { useSync } from "./sync";

/** The fetch, pull or push that is running, with the question that it waits on. */
export function Transfer() {
  const { running, prompt } = useSync();
  const checkout = useCheckout();
  useEffect(() => {
    const add = (more: number) => useSync.set(checkout, ({ views }) => ({ views: views + more }));
    add(1);
    return () => add(-1);
  }, []);
  if (!running) return null;
  return (
    <>
      <div className="row">
        <Spinner />
        <span className="grow clip dim" role="status">
          {running.label}
        </span>
        <Button onClick={running.stop}>Stop</Button>
      </div>
      {prompt && <Prompt key={prompt.id} prompt={prompt} began={running.began} />}
    </>
  );
}

/** The answer is not saved as a draft: it lives only as long as this form. */
function Prompt({ prompt: { id, kind, text }, began }: { prompt: GitPrompt; began: number }) {
  const checkout = useCheckout();
  const [answer, setAnswer] = useState("");
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    // What is meant for a chat or a file must not be sent as a password.
    const isWriting =
      hasTypedSince(began) && document.activeElement?.matches("input, textarea, [contenteditable=true]");
    if (!isWriting) field.current?.focus();
  }, []);
  const isTyped = kind === "text" || kind === "secret";
  const send = () => checkout.api.gitAnswerPrompt(id, isTyped ? answer : "yes").catch(showError);
  return (
    <form
      className="git-prompt"
      aria-label="Git prompt"
      onSubmit={(submit) => {
        submit.preventDefault();
        send();
      }}
    >
      <p id={`git-prompt-${id}`} className="selectable" role="alert">
        {text}
      </p>
      {isTyped && (
        <input
          ref={field}
          className="input"
          type={kind === "secret" ? "password" : "text"}
          aria-labelledby={`git-prompt-${id}`}
          autoComplete="off"
          spellCheck={false}
          value={answer}
          onChange={(change) => setAnswer(change.target.value)}
        />
      )}
      {kind !== "notice" && (
        <Button look="primary" type="submit">
          {isTyped ? "Continue" : "Yes, continue"}
        </Button>
      )}
    </form>
  );
}
