import { expect, test } from "vitest";
import { edited, fieldsOf } from "./providerFields";

const office = { name: "office", base_url: "http://a.test", idle_seconds: 5, headers: { "X-Team": "a:b" } };

test("headers are edited as lines, and the rest of the provider stays", () => {
  expect(fieldsOf(office).headers).toBe("X-Team: a:b");
  expect(edited(office, { api: "chat" })).toMatchObject({ ...office, api: "chat" });
  expect(edited(office, { headers: "A: 1\n\nB:2" })).toMatchObject({ ...office, headers: { A: "1", B: "2" } });
  expect(edited(office, { headers: "" }).headers).toEqual({});
  expect(() => edited(office, { headers: "token" })).toThrow("write “token” as Name: value");
});
