// What the language servers have found, and what they are doing.
import { explain, type LanguageServer, type Languages, type Locations, type Problem, type Problems } from "../api";
import { quoteInChat } from "./chats";
import type { Checkout } from "./checkout";
import { focusOn, useLayout } from "./layout";
import { showError } from "./overlays";
import { checkoutStore, loader } from "./stores";

interface ProblemsState {
  problems?: Problems;
  languages?: Languages;
  /** Why they could not be loaded. */
  failure?: string;
  /** The latest list of references or definitions, which shares the pane with the problems. */
  places?: Locations & { title: string; inFront: boolean };
}

export const useProblems = checkoutStore<ProblemsState>(() => ({}));

function loading(load: (checkout: Checkout) => Promise<ProblemsState>) {
  return loader(async (checkout) =>
    useProblems.set(checkout, await load(checkout).catch((error) => ({ failure: explain(error) }))),
  );
}

const loadProblems = loading(async ({ api }) => ({ problems: await api.languageProblems() }));
export const loadLanguages = loading(async ({ api }) => ({ languages: await api.languages(), failure: undefined }));

export function reloadProblems(checkout: Checkout) {
  loadProblems(checkout);
  loadLanguages(checkout);
}

export function followProblems(checkout: Checkout) {
  checkout.onEvent("problems_changed", () => loadProblems(checkout));
  checkout.onEvent("languages_changed", () => loadLanguages(checkout));
  checkout.onReload(() => reloadProblems(checkout));
}

export function trustLanguages(checkout: Checkout, trusted: boolean) {
  checkout.api.trustLanguages(trusted).then(() => loadLanguages(checkout), showError);
}

/** The servers that some file has called for. */
export function wantedServers(languages?: Languages): LanguageServer[] {
  return languages?.servers?.filter(({ wanted, state }) => wanted && state !== "off") ?? [];
}

/** Those of them that are installed, and wait only for the user's approval. */
export function awaitingTrust(languages?: Languages): LanguageServer[] {
  return languages?.trusted ? [] : wantedServers(languages).filter(({ state }) => state !== "missing");
}

export function isServed(path: string, languages?: Pick<Languages, "servers">): boolean {
  const name = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  const extension = name.slice(Math.max(0, name.lastIndexOf("."))).toLowerCase();
  return (
    languages?.servers?.some(({ extensions }) => extensions?.includes(name) || extensions?.includes(extension)) ?? false
  );
}

export function showProblems(checkout: Checkout) {
  useProblems.set(checkout, ({ places }) => ({ places: places && { ...places, inFront: false } }));
  focusOn("problems");
}

export function showPlaces(checkout: Checkout, title: string, locations: Locations) {
  useProblems.set(checkout, { places: { ...locations, title, inFront: true } });
  focusOn("problems");
}

export function closePlaces(checkout: Checkout) {
  useProblems.set(checkout, { places: undefined });
  useLayout.setState({ terminal: false });
  focusOn("editor");
}

export function describeProblem({ path, range: { start }, severity, message, source }: Problem): string {
  return `${path}:${start.line}:${start.column}: ${severity}: ${message}${source ? ` (${source})` : ""}`;
}

const maxQuoted = 50;

/** Drafts a message that asks for these to be fixed, errors first. */
export function fixInChat(checkout: Checkout, problems: Problem[]) {
  if (problems.length === 0) throw new Error("there are no problems to fix");
  const isError = ({ severity }: Problem) => Number(severity === "error");
  const lines = problems
    .toSorted((a, b) => isError(b) - isError(a))
    .slice(0, maxQuoted)
    .map(describeProblem);
  if (problems.length > maxQuoted) lines.push(`... and ${problems.length - maxQuoted} more`);
  quoteInChat(checkout, problems.length === 1 ? "Fix this problem:" : "Fix these problems:", lines.join("\n"));
}
