import type { Prediction, PredictionSpending } from "../../api";
import { dollars } from "../../ui/amounts";
import { count } from "../../ui/format";

export const costsMoney = ({ format }: Prediction = {}) =>
  format === "chat" || format === "codestral" || format === "deepseek";

export function describeSpending({ requests, cost, unpriced }: PredictionSpending): string {
  const made = `${count(requests, "request")} today`;
  if (requests === 0) return "No requests today";
  if (unpriced === requests) return `${made}, at an unknown price`;
  return `${made}, for ${unpriced > 0 ? "at least" : "about"} ${dollars(cost)}`;
}
