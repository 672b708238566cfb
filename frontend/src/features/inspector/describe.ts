import type { ModelCall, RequestChange, Tally, Usage } from "../../api";
import { dollars, percent, tokens } from "../../ui/amounts";
import { count, duration } from "../../ui/format";

/** A fact with no value is not shown. */
export type Fact = [name: string, value: string | false | undefined];

/** A few short phrases, such as "12k in, 80% cached" and "$0.04". */
export function describeTally({ usage, cost, saved = 0 }: Tally): string[] {
  const about = usage.estimated ? "~" : "";
  const cached = usage.cache_read_tokens ? `, ${percent(usage.cache_read_tokens, usage.input_tokens)} cached` : "";
  const phrases = [`${about}${tokens(usage.input_tokens)} in${cached}`, `${about}${tokens(usage.output_tokens)} out`];
  if (cost !== undefined) phrases.push(dollars(cost));
  if (saved > 0) phrases.push(`saved ${dollars(saved)}`);
  return phrases;
}

function usageFacts(usage: Usage): Fact[] {
  const exactly = (n: number) => n > 0 && `${usage.estimated ? "about " : ""}${count(n, "token")}`;
  const { input_tokens: input, cache_read_tokens: cached } = usage;
  return [
    ["Input", exactly(input)],
    ["Cache read", cached > 0 && `${exactly(cached)}, ${percent(cached, input)}`],
    ["Cache write", exactly(usage.cache_write_tokens)],
    ["Output", exactly(usage.output_tokens)],
    ["Reasoning", exactly(usage.reasoning_tokens)],
  ];
}

function costFacts(cost: number | undefined, saved = 0, unpriced = 0): Fact[] {
  const rest = unpriced ? `, and ${count(unpriced, "call")} with no price` : "";
  return [
    ["Cost", cost === undefined ? "Price unknown" : dollars(cost) + rest],
    ["Saved by the chain", saved > 0 && dollars(saved)],
  ];
}

export function tallyFacts({ calls, usage, cost, saved, unpriced }: Tally): Fact[] {
  return [["This chat", count(calls, "call")], ...usageFacts(usage), ...costFacts(cost, saved, unpriced)];
}

const apiNames: Record<ModelCall["api"], string> = {
  chat: "Chat Completions",
  responses: "Responses",
  messages: "Messages",
  images: "Images",
  acp: "Agent Client Protocol",
};

export function callFacts(call: ModelCall): Fact[] {
  const firstToken = call.first_token_ms ? `, first token after ${duration(call.first_token_ms)}` : "";
  return [
    ["Provider", `${call.provider}, ${apiNames[call.api]}`],
    ["Answered by", call.answered_by],
    ["Sent", new Date(call.started_ms).toLocaleString()],
    ["Duration", duration(call.duration_ms) + firstToken],
    ...usageFacts(call.usage),
    ...(call.usage.input_tokens ? costFacts(call.cost, call.saved) : []),
    ["Changed", call.change && describeChange(call.change)],
  ];
}

function describeChange({ since, kept, removed, added, setup }: RequestChange): string {
  const changes = [
    setup && "the model, options or tools changed",
    removed && `${count(removed, "message")} after the first ${kept} rewritten`,
    added > removed && `${count(added - removed, "message")} added`,
  ].filter(Boolean);
  return `Since call ${since}: ${changes.join("; ") || "nothing"}`;
}
