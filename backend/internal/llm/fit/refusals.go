package fit

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/transport"
)

// Extra is an optional part or feature of a request, which can be dropped if a model rejects it.
type Extra uint32

// The extras.
const (
	ReasoningSummary Extra = 1 << iota
	ReasoningEffort
	ThinkingOption
	Grammars
	StreamedUsage
	CacheMarks
	anyImages
	replayedData
	freeRoles
	longIDs
)

// extras are recognised by the server's error message. The first match wins.
var extras = []struct {
	extra Extra
	name  string
	words []string
}{
	{freeRoles, "consecutive messages with the same role", []string{"must alternate", "should alternate", "after role", "expected last role", "successive user"}},
	{longIDs, "the ids of earlier tool calls", []string{"tool call id", "tool_call_id", "tool_use.id", "].id'", ".call_id"}},
	{ReasoningSummary, "reasoning summaries", []string{"reasoning.summary", "reasoning summar", ".display"}},
	{replayedData, "earlier reasoning", []string{"encrypted content", "encrypted_content", "reasoning_content", "reasoning_details", "thinking_blocks", "'reasoning'", "extra_content"}},
	{ThinkingOption, "the thinking option", []string{"thinking"}},
	{ReasoningEffort, "a reasoning effort", []string{"reasoning", "effort", "output_config", "encrypted content", "does not support thinking"}},
	{Grammars, "tools with a grammar", []string{"custom", "grammar"}},
	{StreamedUsage, "a request for token counts", []string{"stream_options", "include_usage"}},
	{CacheMarks, "cache breakpoints", []string{"cache_control"}},
}

// changes are how a request differs from the conversation, after the refusals so far.
type changes struct {
	traits
	// omitted holds for this conversation alone.
	omitted llm.Omitted
	moved   bool
	imageSearch
}

// answer makes the change that a refusal calls for, and returns the reason, or "" if no change would help.
// No change can be made twice, so the number of retries is bounded.
func (c *changes) answer(refusal *transport.Refusal, sent *Request) (reason string) {
	invalid := refusal.Status == http.StatusBadRequest || refusal.Status == http.StatusUnprocessableEntity
	if api := otherAPI(refusal, sent.api); api != "" && !c.moved && (invalid || refusal.Status == http.StatusNotFound) {
		c.api, c.moved = api, true
		return fmt.Sprintf("needs the %s API, so the request is sent to that API", api)
	}
	if reason = c.answerImages(refusal, sent); reason != "" || refusal.Overflows() {
		return reason
	}
	if limit := statedOutputLimit(refusal); invalid && 0 < limit && limit < sent.MaxOutput {
		c.maxOutput = limit
		return fmt.Sprintf("writes at most %d tokens, so the request is sent again with that limit", limit)
	}
	if invalid && sent.sent&replayedData != 0 && refusal.Mentions(staleReasoning...) {
		c.omitted.Reasoning = true
		return "rejected its earlier reasoning, so the request is sent again without it"
	}
	possible := sent.sent
	if refusal.Status == http.StatusInternalServerError { // llama.cpp reports template errors with this status
		possible &= freeRoles | longIDs
	} else if !invalid {
		return ""
	}
	for _, each := range extras {
		if possible&each.extra != 0 && refusal.Mentions(each.words...) {
			c.refused |= each.extra
			return "does not support " + each.name + ", so the request is adjusted and sent again"
		}
	}
	return ""
}

// staleReasoning matches the errors for reasoning that is no longer valid, such as after a compaction or a change of key.
var staleReasoning = []string{
	"signature", "thinking block", "thinking` block", "different conversation", "invalid_encrypted_content", "could not be verified", "could not be decrypted",
}

// otherAPI is the API that a refusal points to. Azure serves some makers' models in Chat Completions alone.
func otherAPI(refusal *transport.Refusal, api setting.API) setting.API {
	switch said := strings.ReplaceAll(strings.ToLower(refusal.Said()), "v1/", "/"); {
	case api == setting.ChatAPI && (strings.Contains(said, "/responses") || strings.Contains(said, "responses api")):
		return setting.ResponsesAPI
	case api == setting.ResponsesAPI && refusal.Mentions("model not supported", "operation is unsupported", "not supported with the responses api", "not supported by responses api"):
		return setting.ChatAPI
	}
	return ""
}

var outputLimitPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`max_(?:\w+_)?tokens.*?(?:> |<= ?|at most |equal to |limit of |\[1, )\W?(\d{3,7})\b`)
})

func statedOutputLimit(refusal *transport.Refusal) (limit int) {
	if found := outputLimitPattern().FindStringSubmatch(refusal.Said()); found != nil {
		limit, _ = strconv.Atoi(found[1]) // they are digits
	}
	return limit
}
