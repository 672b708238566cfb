// The project's worktrees, which chat runs in which, and what each has that is not applied yet.
import { useEffect } from "react";
import { explain, type Worktree } from "../api";
import type { Work } from "./agents";
import { useChats } from "./chatStores";
import { type Checkout, useCheckout } from "./checkout";
import { showError } from "./overlays";
import { loader, projectStore } from "./stores";

/** Where a new chat is to run: in the worktree of this name, or else in a new one. */
export interface Place {
  name?: string;
  from?: string;
}

interface Worktrees {
  list: Worktree[];
  /** By new chat. One that has none runs in the folder itself. */
  places: Record<string, Place | undefined>;
  /** By name: what is not applied yet, or why that is not known. */
  work: Record<string, Work | string>;
  /** The names whose work is up to date, or on its way. */
  counted: string[];
  /** By name or by new chat, what is being done to a worktree. */
  busy: Record<string, "Creating" | "Applying" | "Removing" | "Restoring" | undefined>;
  /** The one for which the dialog creates a branch. */
  branching?: string;
}

export const useWorktrees = projectStore<Worktrees>(() => ({ list: [], places: {}, work: {}, counted: [], busy: {} }));

const loadWorktrees = loader(async (project) => {
  const list = await project.api.worktrees();
  const before = new Set(useWorktrees.get(project).list.map((worktree) => JSON.stringify(worktree)));
  const same = list.filter((worktree) => before.has(JSON.stringify(worktree))).map(({ name }) => name);
  useWorktrees.set(project, ({ counted }) => ({ list, counted: counted.filter((name) => same.includes(name)) }));
});
export const refreshWorktrees = (checkout: Checkout) => loadWorktrees(checkout.project);

export function followWorktrees(project: Checkout) {
  project.onEvent("worktrees_changed", () => refreshWorktrees(project).catch(showError));
  project.onEvent("turn_ended", ({ chat = "" }) => outdateWork(project, worktreeOf(project, chat)?.name));
}

/** A chat is in no list until it has a message, and may have its worktree before that. */
export function worktreeOf(checkout: Checkout, chat: string): Worktree | undefined {
  const listed = useChats.get(checkout).list.find(({ id }) => id === chat);
  return useWorktrees.get(checkout).list.find((each) => (listed ? each.name === listed.worktree : each.chat === chat));
}

export function useWorktreeOf(chat: string): Worktree | undefined {
  useChats(({ list }) => list);
  useWorktrees(({ list }) => list);
  return worktreeOf(useCheckout(), chat);
}

/** The path of the checkout that holds a chat's files. */
export const pathOfChat = (checkout: Checkout, chat: string) =>
  worktreeOf(checkout, chat)?.path ?? checkout.project.path;

export function setPlace(checkout: Checkout, chat: string, place?: Place) {
  useWorktrees.set(checkout, ({ places }) => ({ places: { ...places, [chat]: place } }));
}

export async function whileBusy<T>(checkout: Checkout, key: string, doing: Worktrees["busy"][string], work: () => T) {
  const mark = (now?: typeof doing) => useWorktrees.set(checkout, ({ busy }) => ({ busy: { ...busy, [key]: now } }));
  mark(doing);
  try {
    return await work();
  } finally {
    await refreshWorktrees(checkout).catch(showError);
    mark(undefined);
  }
}

/** Gives a new chat the worktree that was chosen for it, if any. */
export async function takePlace({ project }: Checkout, chat: string, topic: string) {
  const place = useWorktrees.get(project).places[chat];
  if (!place) return;
  const { name, from } = place;
  const take = () => (name ? project.api.useWorktree(chat, name) : project.api.createWorktree({ chat, topic, from }));
  if (!worktreeOf(project, chat)) await whileBusy(project, chat, "Creating", take);
  setPlace(project, chat, undefined);
}

export function outdateWork(checkout: Checkout, name?: string) {
  const { counted } = useWorktrees.get(checkout);
  if (name && counted.includes(name)) useWorktrees.set(checkout, { counted: counted.filter((each) => each !== name) });
}

/** Counting runs git, so it is done for one worktree at a time. */
function countWork(project: Checkout, name: string) {
  useWorktrees.set(project, ({ counted }) => ({ counted: [...counted, name] }));
  project.inOrder("worktree work", async () => {
    const work = await project.api.worktreeChanges(name).then((files) => {
      const sum = (side: "added" | "removed") => files.reduce((total, file) => total + file[side], 0);
      return { files: files.length, lines: { added: sum("added"), removed: sum("removed") } };
    }, explain);
    useWorktrees.set(project, (now) => ({ work: { ...now.work, [name]: work } }));
  });
}

/** How many files the worktree at a path has changed and not applied, as last counted. */
export function unappliedFiles({ list, work }: Worktrees, path: string): number {
  const own = work[list.find((worktree) => worktree.path === path)?.name ?? ""];
  return typeof own === "object" ? own.files : 0;
}

/** Keeps the work of these worktrees counted, except for those in which an agent is running. */
export function useWork(worktrees: Worktree[]) {
  const { project } = useCheckout();
  const chats = useChats(({ list }) => list);
  const { counted, busy, work } = useWorktrees();
  useEffect(() => {
    for (const { name, removed, setup } of worktrees) {
      const changing =
        busy[name] || setup === "running" || chats.some((chat) => chat.running && chat.worktree === name);
      if (!removed && !changing && !useWorktrees.get(project).counted.includes(name)) countWork(project, name);
    }
  }, [project, worktrees, chats, counted, busy]);
  return work;
}
