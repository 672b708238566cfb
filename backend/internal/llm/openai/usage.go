package openai

import (
	"cmp"
	"encoding/json"

	"bottega/backend/event"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/transport"
)

// usage has the names of both APIs, and those that gateways add.
type usage struct {
	Prompt            int         `json:"prompt_tokens"`
	Completion        int         `json:"completion_tokens"`
	Input             int         `json:"input_tokens"`
	Output            int         `json:"output_tokens"`
	Total             int         `json:"total_tokens"`
	PromptDetails     usageDetail `json:"prompt_tokens_details"`
	CompletionDetails usageDetail `json:"completion_tokens_details"`
	InputDetails      usageDetail `json:"input_tokens_details"`
	OutputDetails     usageDetail `json:"output_tokens_details"`
	CacheHit          int         `json:"prompt_cache_hit_tokens"`     // DeepSeek
	CacheCreation     int         `json:"cache_creation_input_tokens"` // LiteLLM
	Cost              any         // OpenRouter and LiteLLM, as a number
	// With the user's own key at OpenRouter, Cost is its fee alone.
	OwnKey      bool `json:"is_byok"`
	CostDetails struct {
		Upstream float64 `json:"upstream_inference_cost"`
	} `json:"cost_details"`
}

type usageDetail struct {
	Cached     int `json:"cached_tokens"`
	CacheWrite int `json:"cache_write_tokens"`
	Reasoning  int `json:"reasoning_tokens"`
}

// add adds the counts that it can read. A malformed count must not discard the reply.
func (u *usage) add(data json.RawMessage, reply *transport.Reply) {
	if isSet(data) {
		_ = json.Unmarshal(data, u)
		reply.Usage, reply.Cost = u.tokens(), u.cost()
	}
}

// Count fills in the record of a call that did not stream from its response.
func Count(record *llm.Exchange) {
	var response struct {
		Model string
		Usage usage
	}
	_ = json.Unmarshal(record.Response, &response) // as in add
	record.AnsweredBy, record.Usage, record.Cost = response.Model, response.Usage.tokens(), cmp.Or(response.Usage.cost(), record.Cost)
}

func (u *usage) tokens() event.Usage {
	tokens := event.Usage{
		Input:      max(u.Prompt, u.Input, 0),
		Output:     max(u.Completion, u.Output, 0),
		CacheRead:  max(u.PromptDetails.Cached, u.InputDetails.Cached, u.CacheHit, 0),
		CacheWrite: max(u.PromptDetails.CacheWrite, u.InputDetails.CacheWrite, u.CacheCreation, 0),
		Reasoning:  max(u.CompletionDetails.Reasoning, u.OutputDetails.Reasoning, 0),
	}
	// Gemini counts thinking in the total alone, and bills it as output. A gateway may do that with the cache.
	switch rest := u.Total - tokens.Input - tokens.Output; {
	case rest <= 0 || tokens.Input == 0:
	case rest == tokens.CacheRead+tokens.CacheWrite || rest == tokens.CacheWrite:
		tokens.Input += rest
	default:
		tokens.Output, tokens.Reasoning = tokens.Output+rest, max(tokens.Reasoning, rest)
	}
	return tokens
}

func (u *usage) cost() *float64 {
	cost, ok := u.Cost.(float64)
	if !ok || cost < 0 {
		return nil
	}
	if u.OwnKey {
		cost += max(u.CostDetails.Upstream, 0)
	}
	return &cost
}
