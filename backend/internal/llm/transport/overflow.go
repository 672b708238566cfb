package transport

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Overflows reports whether the request was too long. Every server words that in its own way.
func (r *Refusal) Overflows() bool {
	switch r.Status {
	case http.StatusUnauthorized:
		return false
	case http.StatusTooManyRequests: // more tokens than the account may send in a minute, so no wait would help
		return r.Mentions("request too large")
	}
	return r.Status == http.StatusRequestEntityTooLarge || r.Mentions(
		"context_length_exceeded", "context length", "context window", "contextwindowexceeded", "context size", "context limit",
		"prompt is too long", "input is too long", "maximum number of tokens", "maximum prompt length", "maximum model length",
		"too many tokens", "reduce the length",
	)
}

var windowPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:context length (?:is|of)(?: only)? |context size \(|tokens allowed \(|tokens > )(\d{4,8})\b`)
})

// StatedWindow is the size of the context window where an overflow's message gives it, and otherwise 0.
func (r *Refusal) StatedWindow() (window int) {
	if found := windowPattern().FindStringSubmatch(strings.ToLower(r.Said())); found != nil && r.Overflows() {
		window, _ = strconv.Atoi(found[1]) // they are digits
	}
	return window
}
