// What the language servers have found, and what they are doing.
import { create } from "zustand";
import { api, explain, type LanguageServer, type Languages, type Locations, type Problem, type Problems } from "../api";
import { quoteInChat } from "./chats";
import { coalesce } from "./coalesce";
import { onEvent, onReload } from "./feed";
import { focusOn, useLayout } from "./layout";
import { showError } from "./overlays";

interface ProblemsState {
  problems?: Problems;
  languages?: Languages;
  /** Why they could not be loaded. */
  fault?: string;
  /** The latest list of references or definitions, which shares the pane with the problems. */
  places?: Locations & { title: string; inFront: boolean };
}

export const useProblems = create<ProblemsState>(() => ({}));

function loader(load: () => Promise<ProblemsState>): () => Promise<void> {
  return coalesce(async () => useProblems.setState(await load().catch((error) => ({ fault: explain(error) }))));
}

const loadProblems = loader(async () => ({ problems: await api.languageProblems() }));
export const loadLanguages = loader(async () => ({ languages: await api.languages(), fault: undefined }));

export function reloadProblems() {
  loadProblems();
  loadLanguages();
}

onEvent("problems_changed", loadProblems);
onEvent("languages_changed", loadLanguages);
onReload(reloadProblems);

export function trustLanguages(trusted: boolean) {
  api.trustLanguages(trusted).then(loadLanguages, showError);
}

/** The servers that some file has called for. */
export function wantedServers(languages?: Languages): LanguageServer[] {
  return languages?.servers?.filter(({ wanted, state }) => wanted && state !== "off") ?? [];
}

/** Those of them that are installed, and wait only for the user's yes. */
export function awaitingTrust(languages?: Languages): LanguageServer[] {
  return languages?.trusted ? [] : wantedServers(languages).filter(({ state }) => state !== "missing");
}

export function isServed(path: string, languages?: Languages): boolean {
  const name = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  const extension = name.slice(Math.max(0, name.lastIndexOf("."))).toLowerCase();
  return (
    languages?.servers?.some(({ extensions }) => extensions?.includes(name) || extensions?.includes(extension)) ?? false
  );
}

export function showProblems() {
  useProblems.setState(({ places }) => ({ places: places && { ...places, inFront: false } }));
  focusOn("problems");
}

export function showPlaces(title: string, locations: Locations) {
  useProblems.setState({ places: { ...locations, title, inFront: true } });
  focusOn("problems");
}

export function closePlaces() {
  useProblems.setState({ places: undefined });
  useLayout.setState({ terminal: false });
  focusOn("editor");
}

export function describeProblem({ path, range: { start }, severity, message, source }: Problem): string {
  return `${path}:${start.line}:${start.column}: ${severity}: ${message}${source ? ` (${source})` : ""}`;
}

const maxQuoted = 50;

/** Drafts a message that asks for these to be mended, errors first. */
export function fixInChat(problems: Problem[]) {
  if (problems.length === 0) throw new Error("there are no problems to fix");
  const isError = ({ severity }: Problem) => Number(severity === "error");
  const lines = problems
    .toSorted((a, b) => isError(b) - isError(a))
    .slice(0, maxQuoted)
    .map(describeProblem);
  if (problems.length > maxQuoted) lines.push(`... and ${problems.length - maxQuoted} more`);
  quoteInChat(problems.length === 1 ? "Fix this problem:" : "Fix these problems:", lines.join("\n"));
}
