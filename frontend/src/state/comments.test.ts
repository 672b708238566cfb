import { beforeEach, expect, test, vi } from "vitest";
import { answerWith } from "../api/mock";
import { moveComments, placeOf, refreshCommentPlaces } from "./commentPlaces";
import { changeOpenComment, closeComment, commentsOf, commentsToSend, openComment } from "./comments";
import { clearSent, draftMessage } from "./compose";
import { type DraftComment, useDrafts } from "./drafts";

const lines = ["new", "new", "a", "}", "b", "}", "c"];

function write(line: number, text: string) {
  openComment("chat", { path: "f.txt", text: "", ...placeOf(lines, line, line) });
  changeOpenComment("chat", { text });
}

const written = () => commentsToSend("chat").map(({ start_line, text }) => `${start_line} ${text}`);

beforeEach(() => useDrafts.setState({ comments: {} }));

test("an unfinished comment stays on its line, and goes with its own chat's message", () => {
  write(3, "first");
  write(5, "second ");
  expect(written()).toEqual(["3 first", "5 second"]);
  expect(draftMessage("other").comments).toEqual([]);
  const message = draftMessage("chat");
  expect(message.comments?.[1]).toEqual({ path: "f.txt", start_line: 5, end_line: 5, code: "b", text: "second" });
  write(7, "later");
  clearSent("chat", message);
  expect(written()).toEqual(["7 later"]);
});

test("Cancel drops a new comment, and gives an edited one its text back", () => {
  write(3, "kept");
  write(5, "dropped");
  closeComment("chat", "added");
  openComment("chat", commentsOf("chat")[0] as DraftComment);
  changeOpenComment("chat", { text: "changed" });
  closeComment("chat", "added");
  expect(written()).toEqual(["3 kept"]);
});

test("after a reject above it, a comment has its code's new number, though an equal line has the old", async () => {
  write(4, "the first brace");
  write(1, "on the rejected line");
  const document = { kind: "text", content: lines.slice(2).join("\n") };
  vi.stubGlobal("window", {});
  answerWith(async () => btoa(JSON.stringify(document)));
  await refreshCommentPlaces();
  expect(written()).toEqual(["2 the first brace", "1 on the rejected line"]);
  moveComments("f.txt", true, lines.join("\n"));
  expect(written()[0]).toBe("2 the first brace");
});
