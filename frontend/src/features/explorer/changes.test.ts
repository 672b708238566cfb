import { expect, test } from "vitest";
import type { Deleted } from "../../api";
import { mockApi } from "../../api/mock";
import { useTabs } from "../../state/tabs";
import { remove, restore } from "./changes";

test("undoing a delete opens its tabs again, where they were", async () => {
  const deleted = { id: "1", path: "src" } as Deleted;
  mockApi({ deleteEntry: () => deleted, restoreEntry() {}, entries: () => [] });
  const tabs = { files: ["src/a", "b", "src/c", "d"], active: "src/c" };
  useTabs.setState(tabs);
  await remove(["src"]);
  expect(useTabs.getState().files).toEqual(["b", "d"]);
  await restore(deleted);
  expect(useTabs.getState()).toMatchObject(tabs);
});
