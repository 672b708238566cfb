// The chats that were given one prompt, to be compared.
import type { Candidate, Chat } from "../api";
import { useChats } from "./chatStores";
import type { Checkout } from "./checkout";
import { showError } from "./overlays";
import { loader, projectStore } from "./stores";
import { isComparing, useTabs } from "./tabs";

export const useCandidates = projectStore<{ all: Candidate[] }>(() => ({ all: [] }));

const loadCandidates = loader(async (project) => useCandidates.set(project, { all: await project.api.candidates() }));
export const refreshCandidates = (checkout: Checkout) => loadCandidates(checkout.project).catch(showError);

export function followCandidates(project: Checkout) {
  const refresh = () => refreshCandidates(project);
  const isCandidate = (id?: string) => useCandidates.get(project).all.some(({ chat }) => chat === id);
  project.onEvent("candidates_changed", refresh);
  project.onEvent("call_ended", ({ chat }) => isCandidate(chat) && refresh());
  // A candidate goes with its chat or its worktree.
  project.onEvent("chats_changed", () => useCandidates.get(project).all.length > 0 && refresh());
}

/** The open chat, if it is one. */
export function useOpenCandidate(): Candidate | undefined {
  const active = useChats((chats) => chats.active);
  return useCandidates(({ all }) => all.find(({ chat }) => chat === active));
}

export const useIsCandidate = () => {
  const active = useChats((chats) => chats.active);
  return useCandidates(({ all }) => all.some(({ chat }) => chat === active));
};

export function useIsComparing(): boolean {
  const inFront = useTabs(isComparing);
  return useIsCandidate() && inFront;
}

/** Keeps one chat per comparison: the one that most needs the user's attention, preferring one that has passed. */
export function oneOfEachGroup(chats: Chat[], all: Candidate[], urgency: (chat: Chat) => number): Chat[] {
  const byChat = new Map(all.map((candidate) => [candidate.chat, candidate]));
  const fails = ({ id }: Chat) => Number(byChat.get(id)?.check !== "passed");
  const leads = new Map<string | undefined, Chat>();
  const ranked = all.flatMap(({ chat }) => chats.find(({ id }) => id === chat) ?? []);
  for (const chat of ranked.sort((a, b) => urgency(a) - urgency(b) || fails(a) - fails(b)).reverse())
    leads.set(byChat.get(chat.id)?.group, chat);
  return chats.filter((chat) => !byChat.has(chat.id) || leads.get(byChat.get(chat.id)?.group) === chat);
}

interface Result {
  text: string;
  tone?: "added" | "removed" | "accent";
}

export function resultOf({ outcome, check, command }: Candidate, chat?: Chat): Result {
  if (chat?.waiting) return { text: "Needs attention", tone: "accent" };
  if (check)
    return check === "passed" ? { text: "Check passed", tone: "added" } : { text: "Check failed", tone: "removed" };
  if (chat?.running) return { text: outcome === "done" && command ? "Checking" : "Working" };
  if (outcome === "failed") return { text: "Did not finish", tone: "removed" };
  if (outcome !== "done") return { text: "Stopped" };
  return command ? { text: "Not checked" } : { text: "Done", tone: "added" };
}

/** Such as "2 of 3 pass". */
export function describeGroup(group: Candidate[], running: number): string {
  if (running > 0) return `${running} of ${group.length} working`;
  const checked = group.some(({ command }) => command);
  const good = group.filter(({ check, outcome }) => (checked ? check === "passed" : outcome === "done")).length;
  return `${good} of ${group.length} ${checked ? (good === 1 ? "passes" : "pass") : "done"}`;
}
