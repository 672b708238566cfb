package openai

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"bottega/backend/internal/llm"
)

const maxQuoted = 600

var (
	errCut      = errors.New("the reply broke off")
	errFiltered = errors.New("the provider's content filter stopped the reply")
	errEndless  = errors.New("the reply went on for more than 128 MB")
)

// statusError is a refusal by the server, as an HTTP status or as an event inside a stream.
type statusError struct {
	status     int
	body       []byte
	retryAfter time.Duration
}

func (e *statusError) Error() string { return fmt.Sprintf("HTTP %d: %s", e.status, messageIn(e.body)) }

func (e *statusError) mentions(words ...string) bool {
	body := strings.ToLower(string(e.body))
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(body, word) })
}

// explain turns a failure into words for the user, free of the key. Cancellation passes through.
func (e Endpoint) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	explained := e.diagnose(err)
	if len(e.Key) >= 8 { // a shorter one is a placeholder, and would match ordinary words
		explained.Message = strings.ReplaceAll(explained.Message, e.Key, "[your key]")
	}
	if runes := []rune(explained.Message); len(runes) > maxQuoted {
		explained.Message = string(runes[:maxQuoted]) + "…"
	}
	return explained
}

func (e Endpoint) diagnose(err error) *llm.Error {
	address := e.BaseURL
	if parsed, err := url.Parse(address); err == nil {
		address = parsed.Redacted()
	}
	say := func(format string, args ...any) *llm.Error { return &llm.Error{Message: fmt.Sprintf(format, args...)} }
	if refused, ok := errors.AsType[*statusError](err); ok {
		return e.diagnoseStatus(refused, address)
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return say("The host %s was not found. Check the base URL and your network.", lookup.Name)
	}
	if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
		return say("Could not connect to %s (%v). Start the server, or check the base URL.", address, dial.Err)
	}
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return say("The certificate of %s is not trusted (%v). Check the base URL, or add its authority to your system.", address, untrusted.Err)
	}
	if errors.Is(err, errFiltered) {
		return say("The content filter of %s stopped the reply. Word the request differently, or choose another model.", address)
	}
	if errors.Is(err, errEndless) {
		return say("%s was cut off: %v.", address, err)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return say("%s does not speak HTTPS. Start the base URL with http://.", address)
	}
	if _, notJSON := errors.AsType[*json.SyntaxError](err); notJSON || errors.Is(err, errWebPage) {
		return say("%s did not answer as an OpenAI-compatible API does. Check the base URL; most end in /v1.", address)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return &llm.Error{Message: fmt.Sprintf("The connection to %s failed: %v. Try again.", address, err), Transient: true}
}

func (e Endpoint) diagnoseStatus(refused *statusError, address string) *llm.Error {
	explained := &llm.Error{RetryAfter: refused.retryAfter, BadKey: refused.status == http.StatusUnauthorized}
	switch status := refused.status; {
	case status == http.StatusUnauthorized && e.Key == "":
		explained.Message = address + " needs an API key. Enter one in Settings, or set OPENAI_API_KEY."
	case status == http.StatusUnauthorized:
		explained.Message = address + " did not accept the API key. Enter it again in Settings, or check OPENAI_API_KEY."
	case refused.overflows():
		explained.Message, explained.Overflow = "The request does not fit the model's window.", true
	case status == http.StatusPaymentRequired || refused.mentions("insufficient_quota"):
		explained.Message = address + " says that the account is out of credit."
	case status == http.StatusForbidden:
		explained.Message = address + " refused access. Check that the API key may use this model."
	case status == http.StatusNotFound:
		explained.Message = address + " does not know this model or this address. Check the model's name, and the base URL; most end in /v1."
	case status == http.StatusTooManyRequests:
		explained.Message, explained.Transient = address+" is limiting your requests. Wait a little, or check your plan.", true
	case status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		explained.Message, explained.Transient = fmt.Sprintf("%s failed with HTTP %d. Try again shortly.", address, status), true
	default:
		explained.Message = fmt.Sprintf("%s refused the request with HTTP %d.", address, status)
	}
	if said := messageIn(refused.body); said != "" {
		explained.Message += " It said: " + said
	}
	return explained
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
		for _, inner := range []json.RawMessage{object.Message, object.Error, object.Detail} {
			if said := messageIn(inner); said != "" {
				return said
			}
		}
	}
	if text = strings.TrimSpace(string(body)); strings.HasPrefix(text, "<") {
		return ""
	}
	return text
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil {
		return time.Duration(min(seconds, 86_400) * float64(time.Second))
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return 0
}
