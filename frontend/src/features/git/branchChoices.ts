import type { GitBranch } from "../../api";

const maxShown = 100;

/**
 * The branches that match a typed name, and the name itself if it is new.
 * Enter picks the first, so that is always the exact match or a new branch, never a partial match.
 */
export function branchChoices(branches: GitBranch[], query: string): (GitBranch | string)[] {
  const typed = query.trim().replace(/\s+/g, "-");
  const exact = branches.filter(({ name }) => name === typed);
  const remotes = branches.filter(({ name, remote }) => remote && name.slice(name.indexOf("/") + 1) === typed);
  const partial = branches.filter(({ name }) => name.toLowerCase().includes(typed.toLowerCase()));
  const created = typed && exact.length === 0 ? [typed] : [];
  return [...new Set([...exact, ...remotes, ...created, ...partial])].slice(0, maxShown);
}
