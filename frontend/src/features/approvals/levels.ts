import type { Approve } from "../../api";

export const levels: { level: Approve; label: string; meaning: string }[] = [
  { level: "ask", label: "Ask first", meaning: "Every command that does more than read needs your yes." },
  {
    level: "auto",
    label: "Sandboxed",
    meaning: "Commands run unasked, offline, and write only in the folder. More needs your yes.",
  },
  { level: "all", label: "Never ask", meaning: "Every command runs at once, with your permissions, in every folder." },
];

/** The same levels for a hosted agent, whose commands are not in our sandbox. */
export const hostedLevels = (title: string): typeof levels => [
  {
    level: "ask",
    label: "Ask first",
    meaning: `${title} runs in its mode that asks most, and you answer its requests.`,
  },
  {
    level: "auto",
    label: "Own rules",
    meaning: `Commands follow ${title}'s own sandbox and rules, not Bottega's. You answer its requests.`,
  },
  { level: "all", label: "Never ask", meaning: `Whatever ${title} asks for is allowed, with your permissions.` },
];
