import { expect, test } from "vitest";
import type { Deleted } from "../../api";
import { mockApi } from "../../api/mock";
import { Checkout } from "../../state/checkout";
import { useTabs } from "../../state/tabs";
import { remove, restore } from "./changes";

const checkout = new Checkout("/shop");

test("undoing a delete opens its tabs again, where they were", async () => {
  const deleted = { id: "1", path: "src" } as Deleted;
  mockApi({ deleteEntry: () => deleted, restoreEntry() {}, entries: () => [] });
  const tabs = { files: ["src/a", "b", "src/c", "d"], active: "src/c" };
  useTabs.set(checkout, tabs);
  await remove(checkout, ["src"]);
  expect(useTabs.get(checkout).files).toEqual(["b", "d"]);
  await restore(checkout, deleted);
  expect(useTabs.get(checkout)).toMatchObject(tabs);
});
