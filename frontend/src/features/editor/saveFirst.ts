// An action that reads the disk must not ignore the unsaved text that the user sees.
import type { Checkout } from "../../state/checkout";
import { choose, type Question } from "../../state/overlays";
import { useTabs } from "../../state/tabs";
import { loadBuffers } from "./active";

/**
 * Offers to save the unsaved files that an action concerns, and returns those that it saved.
 * It returns nothing if the action must not go on, because the user declined or a file could not be saved.
 */
export async function saveFirst(
  checkout: Checkout,
  concerns: (path: string) => boolean,
  question: Pick<Question, "text" | "confirm" | "other">,
): Promise<string[] | undefined> {
  const unsaved = () => useTabs.get(checkout).unsaved.filter(concerns);
  const items = unsaved();
  if (items.length === 0) return [];
  const answer = await choose({ title: "Save your edits first?", items, ...question });
  if (answer !== true) return answer ? [] : undefined;
  await (await loadBuffers()).saveFiles(checkout, items);
  return unsaved().length === 0 ? items : undefined;
}
