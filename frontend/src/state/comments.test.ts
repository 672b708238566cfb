import { beforeEach, expect, test } from "vitest";
import { mockApi } from "../api/mock";
import { Checkout } from "./checkout";
import { moveComments, placeOf, refreshCommentPlaces } from "./commentPlaces";
import { changeOpenComment, closeComment, commentsOf, commentsToSend, openComment } from "./comments";
import { clearSent, draftMessage } from "./compose";
import { type DraftComment, useDrafts } from "./drafts";

const checkout = new Checkout("/shop");

const lines = ["new", "new", "a", "}", "b", "}", "c"];

function write(line: number, text: string) {
  openComment(checkout, "chat", { path: "f.txt", text: "", ...placeOf(lines, line, line) });
  changeOpenComment(checkout, "chat", { text });
}

const written = () => commentsToSend(checkout, "chat").map(({ start_line, text }) => `${start_line} ${text}`);

beforeEach(() => useDrafts.set(checkout, { comments: {} }));

test("an unfinished comment stays on its line, and goes with its own chat's message", () => {
  write(3, "first");
  write(5, "second ");
  expect(written()).toEqual(["3 first", "5 second"]);
  expect(draftMessage(checkout, "other").comments).toEqual([]);
  const message = draftMessage(checkout, "chat");
  expect(message.comments?.[1]).toEqual({ path: "f.txt", start_line: 5, end_line: 5, code: "b", text: "second" });
  write(7, "later");
  clearSent(checkout, "chat", message);
  expect(written()).toEqual(["7 later"]);
});

test("Cancel drops a new comment, and gives an edited one its text back", () => {
  write(3, "kept");
  write(5, "dropped");
  closeComment(checkout, "chat", "added");
  openComment(checkout, "chat", commentsOf(checkout, "chat")[0] as DraftComment);
  changeOpenComment(checkout, "chat", { text: "changed" });
  closeComment(checkout, "chat", "added");
  expect(written()).toEqual(["3 kept"]);
});

test("after a reject above it, a comment has its code's new number, though an equal line has the old", async () => {
  write(4, "the first brace");
  write(1, "on the rejected line");
  const document = { kind: "text", content: lines.slice(2).join("\n") };
  mockApi({ document: () => document });
  await refreshCommentPlaces(checkout);
  expect(written()).toEqual(["2 the first brace", "1 on the rejected line"]);
  moveComments(checkout, "f.txt", true, lines.join("\n"));
  expect(written()[0]).toBe("2 the first brace");
});
