// Checkouts side by side, and one after another, with Go's answers coming at the worst moment.
import { beforeEach, expect, test, vi } from "vitest";
import type { Chat, Event, Item, Worktree } from "../api";
import { mockApi } from "../api/mock";
import { keptChats } from "./chatStores";
import { freshChat, selectChat, sendDraft, useChats } from "./chats";
import { Checkout, noCheckout } from "./checkout";
import { setDraft, useDrafts } from "./drafts";
import { bringForward, loadCheckout } from "./following";
import { useGit } from "./git";
import { useOverlays } from "./overlays";
import { closeFolder, openFolder, useSession } from "./session";
import { openFile, useTabs } from "./tabs";
import { useTerminals } from "./terminals";
import { useTranscript } from "./transcript";
import { useTree } from "./tree";
import { discardUnsaved } from "./unsaved";
import { setPlace } from "./worktrees";

vi.mock("./opening", () => ({ firstFrame: Promise.resolve() }));

const clean = { total: 0 };
const said = (id: number, text: string): Item => ({ id, turn: 1, kind: "assistant", text });

/** Go's answers, which say whose they are. A method that is not here answers with an empty list. */
const answers: Record<string, (path: string, ...args: string[]) => unknown> = {
  OpenFolder: (_, path) => (path === "/gone" ? Promise.reject(new Error("it is gone")) : { path }),
  Folder: (path) => ({ path }),
  Start: () => ({ settings: {}, recent: [{ path: "/shop" }] }),
  WindowState: (path) => stored.get(path) ?? "",
  SetWindowState: (path, state = "") => void stored.set(path, state),
  NewChatID: () => "fresh",
  TranscriptEnd: (_, chat) => ({ seq: 0, items: [said(1, `in ${chat}`)] }),
  Chats: () => chats,
  Worktrees: () => worktrees,
  CreateWorktree: () => worktrees.push({ name: "new", path: "/new", chat: "fresh" }),
  Entries: (path) => [{ path: `of ${path}` }],
  GitStatus: (path) => ({ branch: path, staged: clean, unstaged: clean, conflicts: clean }),
};

const stored = new Map<string, string>();
const followers = new Map<string, (batch: Event[]) => void>();
const held = new Map<string, Promise<void>>();
let chats: Partial<Chat>[];
let worktrees: Partial<Worktree>[];
let calls: string[];
let seq = 0;

/** Keeps back the answers to a call such as "/shop Send", and gives what lets them go. */
function hold(call: string) {
  let resolve = () => {};
  held.set(call, new Promise((done) => (resolve = done)));
  return () => {
    held.delete(call);
    resolve();
    return settle();
  };
}

const settle = () => vi.advanceTimersByTimeAsync(5000);
const tell = (path: string, event: Partial<Event>) => followers.get(path)?.([{ ...event, seq: ++seq } as Event]);
const shown = () => useSession.getState().checkout;
const draftsIn = (path: string) => JSON.parse(stored.get(path) ?? "{}").drafts?.texts;

beforeEach(() => {
  shown().close();
  useSession.setState({ folder: undefined, checkout: noCheckout });
  stored.clear();
  [chats, worktrees] = [[], []];
  calls = [];
  vi.useFakeTimers();
  vi.stubGlobal("document", { body: { inert: false }, hasFocus: () => true });
  mockApi({}).mockImplementation(async (path, method, args, _options, onItem) => {
    if (onItem) followers.set(path, onItem);
    calls.push(`${path} ${method}`);
    await held.get(`${path} ${method}`);
    return (answers[method] ?? (() => []))(path, ...(args as string[]));
  });
});

async function openTwo() {
  await openFolder("/shop");
  const [shop, branch] = [shown(), new Checkout("/branch", shown())];
  await loadCheckout(branch);
  await settle();
  return [shop, branch] as const;
}

test("two checkouts have their own tabs, tree, git and terminals, and share the chats", async () => {
  const both = await openTwo();
  const [shop, branch] = both;
  openFile(shop, "a.txt");
  tell("/shop", { type: "terminal_changed", checkout: "/branch", terminal: { id: "1" } as Event["terminal"] });
  expect(both.map((each) => useTabs.get(each).files)).toEqual([["a.txt"], []]);
  expect(both.map((each) => useTerminals.get(each).list.length)).toEqual([0, 1]);
  expect(both.map((each) => useGit.get(each).status?.branch)).toEqual(["/shop", "/branch"]);
  expect(useTree.get(branch).folders.get(".")).toEqual([{ path: "of /branch" }]);
  expect(useChats.get(branch)).toBe(useChats.get(shop));

  await settle();
  calls = [];
  useSession.setState({ checkout: branch });
  await settle();
  expect(calls).toEqual([]);
});

test("a hidden worktree reads nothing until it is shown, and then once", async () => {
  const [shop, branch] = await openTwo();
  bringForward(shop);
  calls = [];
  for (const path of ["a.txt", "b.txt"]) tell("/shop", { type: "files_changed", checkout: "/branch", paths: [path] });
  await settle();
  expect(calls).toEqual([]);
  const heard = vi.fn();
  branch.onEvent("files_changed", ({ paths }) => heard(paths));
  bringForward(branch);
  await settle();
  expect(heard.mock.calls).toEqual([[["a.txt", "b.txt"]]]);
  expect(calls).toEqual(["/branch Entries", "/branch GitStatus"]);
});

test("drafts are the project's, so a reply from before a switch clears only what was sent", async () => {
  const [shop, branch] = await openTwo();
  const answer = hold("/shop Send");
  setDraft(shop, "fresh", "Hello");
  sendDraft(shop, "fresh");
  setDraft(shop, "other", "For the shop");
  useSession.setState({ checkout: branch });
  setDraft(branch, "fresh", "Hello again");
  await settle();
  await answer();
  expect(draftsIn("/shop")).toEqual({ other: "For the shop", fresh: " again" });
  expect(draftsIn("/branch")).toBeUndefined();
});

test("leaving a folder stores its drafts and the tabs of all its checkouts", async () => {
  const [shop, branch] = await openTwo();
  setDraft(shop, "fresh", "For the shop");
  openFile(branch, "b.txt");
  await openFolder("/garden");
  expect(useDrafts.get(shown()).texts).toEqual({});
  expect(JSON.parse(stored.get("/branch") ?? "").tabs.files).toEqual(["b.txt"]);
  await closeFolder();
  expect(shown()).toBe(noCheckout);
  await openFolder("/shop");
  expect(useDrafts.get(shown()).texts).toEqual({ fresh: "For the shop" });
});

test("a closed checkout sends nothing and receives nothing, even when its path is open again", async () => {
  const [shop, branch] = await openTwo();
  const [answered, answer, leave] = [vi.fn(), hold("/shop Document"), hold(" OpenFolder")];
  shop.api.document("a.txt").finally(answered);
  const opening = openFolder("/shop");
  await settle();
  const late = () => {
    for (const old of [shop, branch]) {
      setDraft(old, "fresh", `${calls.length}`);
      discardUnsaved(old, "a.txt");
    }
    return settle();
  };
  calls = [];
  await late();
  await Promise.all([leave(), opening]);
  await late();
  await answer();
  expect(calls.filter((call) => /SetWindowState|DropUnsaved|branch/.test(call))).toEqual([]);
  expect(answered).not.toHaveBeenCalled();
  expect(useOverlays.getState().toasts).toEqual([]);
});

test("if the next folder does not open, this one goes on, and what it held back is sent", async () => {
  await openFolder("/shop");
  const [shop, leave] = [shown(), hold(" OpenFolder")];
  const failing = expect(openFolder("/gone")).rejects.toThrow("it is gone");
  await settle();
  setDraft(shop, "fresh", "Kept");
  await settle();
  await Promise.all([leave(), failing]);
  expect([shown(), document.body.inert, draftsIn("/shop")]).toEqual([shop, false, { fresh: "Kept" }]);
});

test("a closed folder gives way only to a list of recent folders that is up to date", async () => {
  await openFolder("/shop");
  useSession.setState({ recent: [] });
  const lists: unknown[] = [];
  const stop = useSession.subscribe(({ folder, recent }) => folder || lists.push(recent));
  await closeFolder();
  stop();
  expect(lists).toEqual([[{ path: "/shop" }]]);
});

test("a double click opens a folder once", async () => {
  await Promise.all([openFolder("/shop"), openFolder("/shop")]);
  expect(calls.filter((call) => /OpenFolder|Follow/.test(call))).toEqual([" OpenFolder", "/shop Follow"]);
});

test("a chat that was left keeps up, and shows before Go answers; only the last ten are kept", async () => {
  await openFolder("/shop");
  const shop = shown();
  for (const chat of ["a", "b"]) await selectChat(shop, chat);
  tell("/shop", { type: "item", chat: "a", item: said(2, "meanwhile") });
  const answer = hold("/shop TranscriptEnd");
  selectChat(shop, "a");
  const texts = (chat: string) =>
    useTranscript
      .of(shop, chat)
      .getState()
      .items?.map(({ text }) => text);
  expect([texts("a"), texts("b")]).toEqual([["in a", "meanwhile"], ["in b"]]);
  await answer();
  for (const chat of "0123456789") await selectChat(shop, chat);
  await settle();
  expect([...keptChats(shop).keys()].join("")).toBe("0123456789");
});

async function openWithWorktrees() {
  chats = [{ id: "here" }, { id: "a", worktree: "one" }, { id: "b", worktree: "two" }];
  worktrees = ["one", "two"].map((name) => ({ name, path: `/${name}` }));
  await openFolder("/shop");
  await settle();
  return shown();
}

test("the chat that was chosen last wins, and a worktree that has been shown comes back at once", async () => {
  const shop = await openWithWorktrees();
  const answer = hold("/one WindowState");
  selectChat(shop, "a");
  selectChat(shop, "b");
  await answer();
  expect(shown().path).toBe("/two");
  selectChat(shop, "a");
  expect(shown().path).toBe("/one");
  expect([...shop.all].map(({ hidden }) => hidden)).toEqual([true, false, true]);
  expect(calls.filter((call) => call.endsWith("OpenCheckout"))).toHaveLength(2);
});

test("a removed worktree gives way to the folder, and is opened anew once it is restored", async () => {
  const shop = await openWithWorktrees();
  selectChat(shop, "a");
  await settle();
  const first = shown();
  for (const removed of [true, false]) {
    worktrees = [{ name: "one", path: "/one", removed }];
    tell("/shop", { type: "worktrees_changed" });
    await settle();
    expect([shown().path, shop.all.has(first)]).toEqual([removed ? "/shop" : "/one", false]);
  }
});

test("a first message that fails keeps its text and its worktree, and makes no second one", async () => {
  await openFolder("/shop");
  const shop = shown();
  answers.Send = () => Promise.reject(new Error("no model"));
  setPlace(shop, "fresh", {});
  setDraft(shop, "fresh", "Hello");
  for (const _ of "12") await expect(sendDraft(shop, "fresh")).rejects.toThrow("no model");
  delete answers.Send;
  await settle();
  expect([worktrees.length, shown().path, useDrafts.get(shop).texts]).toEqual([1, "/new", { fresh: "Hello" }]);
  await freshChat(shop);
  expect(calls.filter((call) => call.endsWith("NewChatID"))).toHaveLength(2);
});
