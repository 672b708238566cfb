import type { Approve } from "../../api";

export const levels: { level: Approve; label: string; meaning: string }[] = [
  { level: "ask", label: "Ask first", meaning: "Every command that is not read-only asks for approval." },
  {
    level: "auto",
    label: "Sandboxed",
    meaning: "Commands run automatically, offline, and can write only in the folder. Anything else asks for approval.",
  },
  {
    level: "all",
    label: "Never ask",
    meaning: "Every command runs without approval, with your permissions. This applies to all folders.",
  },
];

/** The same levels for a hosted agent, whose commands are not in our sandbox. */
export const hostedLevels = (title: string): typeof levels => [
  {
    level: "ask",
    label: "Ask first",
    meaning: `${title} runs in its strictest mode, and you approve or deny its requests.`,
  },
  {
    level: "auto",
    label: "Agent's rules",
    meaning: `Commands follow ${title}'s own sandbox and rules, not Bottega's. You approve or deny its requests.`,
  },
  {
    level: "all",
    label: "Never ask",
    meaning: `Every request from ${title} is approved automatically, and runs with your permissions.`,
  },
];
