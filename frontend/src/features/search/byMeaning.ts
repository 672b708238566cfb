import type { Passage } from "../../api";
import type { Checkout } from "../../state/checkout";

const passagesShown = 30;
/** Short, because the pane can say that the index is incomplete. */
const timeoutNs = 2e9;

export type { Passage };

/** note says what limits the answer, such as an incomplete index. */
export async function searchByMeaning(
  checkout: Checkout,
  query: string,
): Promise<{ passages: Passage[]; note?: string }> {
  const { passages = [], note } = await checkout.api.searchByMeaning(query, passagesShown, timeoutNs);
  return { passages, note };
}
