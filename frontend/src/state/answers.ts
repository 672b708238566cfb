// Half-filled answers to the agent. They outlast a look at another chat, and are not stored: no question outlives its turn.
import { create } from "zustand";

const useAnswers = create<Record<string, unknown>>(() => ({}));

/** Like useState, under a name. The third result forgets the answer once it has been given. */
export function useAnswer<T>(name: string, initial: T): [T, (answer: T) => void, () => void] {
  const answer = useAnswers((answers) => answers[name] as T | undefined);
  return [
    answer ?? initial,
    (changed) => useAnswers.setState({ [name]: changed }),
    () => useAnswers.setState(({ [name]: _, ...others }) => others, true),
  ];
}
