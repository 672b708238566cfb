// Half-filled answers to the agent. They survive a switch of chat, but are not stored, because no question outlives its turn.
import { useCheckout } from "./checkout";
import { projectStore } from "./stores";

const useAnswers = projectStore<Record<string, unknown>>(() => ({}));

/** Like useState, under a name. The third result forgets the answer once it has been given. */
export function useAnswer<T>(name: string, initial: T): [T, (answer: T) => void, () => void] {
  const checkout = useCheckout();
  const answer = useAnswers((answers) => answers[name] as T | undefined);
  return [
    answer ?? initial,
    (changed) => useAnswers.set(checkout, { [name]: changed }),
    () => useAnswers.set(checkout, { [name]: undefined }),
  ];
}
