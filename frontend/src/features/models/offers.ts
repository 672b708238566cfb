import type { ModelOffer } from "../../api";
import { tokens } from "../../ui/amounts";

const price = (amount: number) => `$${Number.isInteger(amount) ? amount : amount.toFixed(amount < 0.1 ? 3 : 2)}`;

/** Such as "200k · $0.20 in, $1 out". Prices are for a million tokens. */
export function describeOffer({ window, prices }: ModelOffer): string {
  const cost =
    prices && (prices.input + prices.output ? `${price(prices.input)} in, ${price(prices.output)} out` : "free");
  return [window && tokens(window), cost].filter(Boolean).join(" · ");
}

/** The offers whose model or provider has every word of the query. */
export function matching(offers: ModelOffer[], provider: string, query: string): ModelOffer[] {
  return offers.filter(({ model }) => hasWords(`${model}@${provider}`, query));
}

export function hasWords(text: string, query: string): boolean {
  const words = query.toLowerCase().split(/\s+/);
  return words.every((word) => text.toLowerCase().includes(word));
}
