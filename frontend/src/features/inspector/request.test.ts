import { expect, test } from "vitest";
import { splitRequest } from "./request";

const read = (body: unknown) => splitRequest(body).entries.map(({ label, text }) => `${label}: ${text}`);

test("both APIs read alike", () => {
  const call = { function: { name: "Read", arguments: "{}" } };
  const picture = [{ text: "Look" }, { image_url: { url: "data:" } }];
  expect(
    read({
      messages: [
        { role: "user", content: picture },
        { role: "assistant", content: "", tool_calls: [call] },
      ],
    }),
  ).toEqual(["user: Look\n[image]", "assistant: Read {}"]);
  expect(
    read({
      input: [
        { type: "custom_tool_call", name: "ApplyPatch", input: "***" },
        { type: "custom_tool_call_output", output: "Done" },
      ],
    }),
  ).toEqual(["custom_tool_call: ApplyPatch ***", "custom_tool_call_output: Done"]);
});

test("the blocks of the Messages API are read", () => {
  const reply = [
    { type: "thinking", thinking: "Hm", signature: "sealed" },
    { type: "tool_use", name: "Read", input: { path: "a.png" } },
  ];
  const result = { type: "tool_result", content: [{ text: "A dot" }, { type: "image", source: { data: "AA" } }] };
  const messages = [
    { role: "assistant", content: reply },
    { role: "user", content: [result] },
  ];
  expect(read({ messages })).toEqual(['assistant: Hm\nRead {"path":"a.png"}', "user: A dot\n[image]"]);
});

test("a search's input and an image's prompt are the one message", () => {
  expect(read({ input: "tides" })).toEqual(["user: tides"]);
  expect(read({ prompt: "A dot" })).toEqual(["user: A dot"]);
});
