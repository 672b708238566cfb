import { type Checkout, useCheckout } from "../../../state/checkout";
import "./input.css";
import {
  type ComponentProps,
  type KeyboardEvent,
  useEffect,
  useId,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import type { Mention } from "../../../api";
import { withAgentCommands } from "../../../state/hosted";
import { TextArea } from "../../../ui/TextArea";
import { Suggestions } from "./Suggestions";
import { complete, isTypedOut, wordAt } from "./word";

/** A text area that completes @ and / words. */
export function MessageInput({ ref, onValue, ...rest }: ComponentProps<typeof TextArea>) {
  const area = useRef<HTMLTextAreaElement>(null);
  useImperativeHandle(ref, () => area.current as HTMLTextAreaElement, []);
  const id = useId();
  // Set only by typing: a list that opened whenever the caret passed a word would capture the arrow keys.
  const [caret, setCaret] = useState<number>();
  const word = caret === undefined ? undefined : wordAt(rest.value, caret);
  const { found, pick, select } = useSuggestions(word?.typed);
  const open = word !== undefined && found.mentions.length > 0;

  const nextCaret = useRef<number>(undefined);
  useLayoutEffect(() => {
    if (nextCaret.current !== undefined) area.current?.setSelectionRange(nextCaret.current, nextCaret.current);
    nextCaret.current = undefined;
  });

  function choose(mention: Mention | undefined) {
    setCaret(undefined);
    if (!word || !mention || area.current?.value !== rest.value) return;
    const completed = complete(rest.value, word, mention.text);
    nextCaret.current = completed.caret;
    onValue(completed.text);
  }

  function chooseOrSend(mention: Mention | undefined) {
    if (!mention || !isTypedOut(area.current?.value ?? "", mention)) return choose(mention);
    setCaret(undefined);
    rest.onEnter();
  }

  function handleListKey(press: KeyboardEvent) {
    if (!open || press.shiftKey || press.ctrlKey || press.metaKey) return;
    const move = (by: number) => select((found.at + by + found.mentions.length) % found.mentions.length);
    const action = {
      ArrowDown: () => move(1),
      ArrowUp: () => move(-1),
      Enter: () => pick(chooseOrSend),
      Tab: () => pick(choose),
      Escape: () => setCaret(undefined),
    }[press.key];
    if (!action) return;
    press.preventDefault();
    press.stopPropagation();
    action();
  }

  return (
    <div className="message-input">
      {open && <Suggestions id={id} mentions={found.mentions} at={found.at} onChoose={choose} />}
      <TextArea
        ref={area}
        aria-autocomplete="list"
        aria-controls={open ? id : undefined}
        aria-activedescendant={open ? `${id}-${found.at}` : undefined}
        onValue={(value) => {
          setCaret(area.current?.selectionEnd);
          onValue(value);
        }}
        onSelect={({ currentTarget: { selectionEnd } }) => setCaret((at) => (at === selectionEnd ? at : undefined))}
        onBlur={() => setCaret(undefined)}
        onKeyDownCapture={handleListKey}
        {...rest}
      />
    </div>
  );
}

const nothing = { typed: "", mentions: [] as Mention[], at: 0 };

// After a failure, the user can still type the word in full.
const suggest = (checkout: Checkout, typed: string) =>
  checkout.api
    .suggest(typed)
    .catch(() => [])
    .then((ours) => withAgentCommands(checkout, typed, ours));

function useSuggestions(typed: string | undefined) {
  const checkout = useCheckout();
  const [found, setFound] = useState(nothing);
  useEffect(() => {
    if (typed === undefined) return setFound(nothing);
    let current = true;
    suggest(checkout, typed).then((mentions) => current && setFound({ typed, mentions, at: 0 }));
    return () => {
      current = false;
    };
  }, [typed]);
  /** A fast typist is ahead of the list, and means the best match for what they typed. */
  function pick(choose: (mention: Mention | undefined) => void) {
    if (typed === undefined || typed === found.typed) return choose(found.mentions[found.at]);
    suggest(checkout, typed).then(([best]) => choose(best));
  }
  return { found, pick, select: (at: number) => setFound({ ...found, at }) };
}
