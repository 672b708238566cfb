import { expect, test } from "vitest";
import { describeGroup, oneOfEachGroup, resultOf } from "./comparisons";

test.each([
  [{}, { running: true }, "Working"],
  [{ outcome: "done", command: "make" }, { running: true }, "Checking"],
  [{ outcome: "done", command: "make" }, { running: true, waiting: true }, "Needs attention"],
  [{ outcome: "done", command: "make", check: "passed" }, { running: true }, "Check passed"],
  [{ outcome: "done", command: "make" }, {}, "Not checked"],
  [{ outcome: "failed", command: "make" }, {}, "Did not finish"],
  [{ command: "make" }, {}, "Stopped"],
  [{ outcome: "done" }, {}, "Done"],
])("%j in the chat %j is %s", (candidate, chat, text) => {
  expect(resultOf(candidate, chat).text).toBe(text);
});

test("a group counts checks if it has one, and otherwise turns", () => {
  const [done, checked] = [{ outcome: "done" }, { outcome: "done", command: "make" }];
  expect(describeGroup([done, {}], 1)).toBe("1 of 2 working");
  expect(describeGroup([done, {}], 0)).toBe("1 of 2 done");
  expect(describeGroup([checked, { ...checked, check: "passed" }], 0)).toBe("1 of 2 passes");
});

test("a comparison is listed once, by its most urgent chat and else by one that has passed", () => {
  const all = [
    { chat: "a", group: "g" },
    { chat: "b", group: "g", check: "passed" },
    { chat: "c", group: "g" },
  ];
  const chats = ["c", "plain", "b", "a"].map((id) => ({ id }));
  const listed = (urgent) => oneOfEachGroup(chats, all, ({ id }) => Number(id !== urgent)).map(({ id }) => id);
  expect(listed()).toEqual(["plain", "b"]);
  expect(listed("c")).toEqual(["c", "plain"]);
});
