package transport

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Refusal is a failure that the server reported, as an HTTP status or as an event inside a stream.
type Refusal struct {
	Status int
	body   []byte
	header http.Header
}

func (r *Refusal) Error() string { return fmt.Sprintf("HTTP %d: %s", r.Status, r.Said()) }

// Said is the server's own words.
func (r *Refusal) Said() string { return messageIn(r.body) }

// Mentions looks for any of these lower-case words in the whole body.
func (r *Refusal) Mentions(words ...string) bool {
	return containsAny(strings.ToLower(string(r.body)), words...)
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// isOutOfCredit distinguishes a billing or daily limit from a temporary rate limit.
func (r *Refusal) isOutOfCredit() bool {
	return r.Status == http.StatusPaymentRequired || r.Mentions(
		"insufficient_quota", "credit_balance", "credit balance", "spend_limit", "usage_limit_", "usage_not_included",
		"billing_error", "billing_hard_limit", "budget_exceeded", "perday",
	)
}

// statusesByCode give an error inside a stream the status that it would have had outside. The first that fits counts.
var statusesByCode = []struct {
	status int
	words  []string
}{
	{http.StatusTooManyRequests, []string{"rate_limit", "resource_exhausted", "too_many_requests", "slow_down"}},
	{http.StatusUnauthorized, []string{"authentication", "invalid_api_key"}},
	{http.StatusForbidden, []string{"permission"}},
	{http.StatusRequestEntityTooLarge, []string{"request_too_large"}},
	{http.StatusBadGateway, []string{"server", "overloaded", "timeout"}},
	{http.StatusBadRequest, []string{"invalid", "image", "policy", "content_filter", "data_residency", "unsupported"}},
	{http.StatusNotFound, []string{"not_found"}},
}

// StreamError is the refusal that an error object inside a stream stands for.
func StreamError(body json.RawMessage) error {
	var failure struct{ Code, Type, Status any }
	_ = json.Unmarshal(body, &failure) // it may be a bare string
	for _, code := range []any{failure.Code, failure.Status, failure.Type} {
		var status int
		if _, err := fmt.Sscan(fmt.Sprint(code), &status); err == nil && status >= http.StatusBadRequest && status < 600 {
			return &Refusal{Status: status, body: body}
		}
		name, _ := code.(string)
		for _, class := range statusesByCode {
			if containsAny(strings.ToLower(name), class.words...) {
				return &Refusal{Status: class.status, body: body}
			}
		}
	}
	return &Refusal{Status: http.StatusBadGateway, body: body}
}

// messageIn finds the server's own words in the shapes of error body that servers use.
func messageIn(body []byte) string {
	var text string
	var list []json.RawMessage
	var object struct{ Error, Message, Detail json.RawMessage }
	switch {
	case json.Unmarshal(body, &text) == nil:
		return text
	case json.Unmarshal(body, &list) == nil && len(list) > 0:
		return messageIn(list[0])
	case json.Unmarshal(body, &object) == nil:
		if said := cmp.Or(messageIn(object.Message), messageIn(object.Error), messageIn(object.Detail)); said != "" {
			return said
		}
	}
	if text = strings.TrimSpace(string(body)); strings.HasPrefix(text, "<") {
		return ""
	}
	return text
}
