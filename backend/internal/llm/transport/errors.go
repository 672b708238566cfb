package transport

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"bottega/backend/internal/clip"
	"bottega/backend/internal/llm"
)

const maxQuoted = 600

// The ways in which a reply can fail without a refusal.
var (
	ErrBrokeOff  = errors.New("the reply was interrupted")
	ErrFiltered  = errors.New("the provider's content filter stopped the reply")
	ErrMalformed = errors.New("the model wrote a malformed tool call")
)

// limitError says which limit a response went past.
type limitError string

func (e limitError) Error() string { return string(e) }

func overBytes(what string, limit int) error {
	return limitError(fmt.Sprintf("%s was larger than %d MB", what, limit>>20))
}

// explain turns a failure into a message for the user, with the key removed. Cancellation is returned unchanged.
func (e Endpoint) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	explained := e.diagnose(err)
	explained.Cause = err
	for _, secret := range append(e.Secrets(), e.Key) {
		if len(secret) >= 8 { // a shorter one is a placeholder, and would match ordinary words
			explained.Message = strings.ReplaceAll(explained.Message, secret, "[your key]")
		}
	}
	explained.Message = clip.Head(explained.Message, maxQuoted)
	return explained
}

func (e Endpoint) diagnose(err error) *llm.Error {
	address := e.Base()
	if parsed, err := url.Parse(address); err == nil {
		address = parsed.Redacted()
	}
	say := func(format string, args ...any) *llm.Error { return &llm.Error{Message: fmt.Sprintf(format, args...)} }
	if refused, ok := errors.AsType[*Refusal](err); ok {
		return e.diagnoseRefusal(refused, address)
	}
	failed, _ := errors.AsType[*net.OpError](err)
	if failed != nil && failed.Op == "proxyconnect" {
		return say("Could not connect to the proxy for %s (%v). Check HTTPS_PROXY and NO_PROXY.", address, failed.Err)
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return say("The host %s was not found. Check the base URL and your network.", lookup.Name)
	}
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return say("The certificate of %s is not trusted (%v). Check the base URL, or set SSL_CERT_FILE to its CA certificate.", address, untrusted.Err)
	}
	if limit, ok := errors.AsType[limitError](err); ok {
		return say("%s was cut off: %v. Try again, or choose another model.", address, limit)
	}
	switch _, notJSON := errors.AsType[*json.SyntaxError](err); {
	case failed != nil && failed.Op == "dial":
		return say("Could not connect to %s (%v). Start the server, or check the base URL.", address, failed.Err)
	case errors.Is(err, ErrFiltered):
		return say("The content filter of %s stopped the reply. Rephrase the request, or choose another model.", address)
	case errors.Is(err, ErrMalformed):
		return &llm.Error{Message: address + " says that the model wrote a malformed tool call. Try again, or choose another model.", Transient: true}
	case errors.Is(err, errRedirected):
		return say("%s redirects to another host, or in a loop. Use the address that it leads to as the base URL.", address)
	case errors.Is(err, http.ErrSchemeMismatch):
		return say("%s does not support HTTPS. Start the base URL with http://.", address)
	case (notJSON || errors.Is(err, errWebPage)) && e.Anthropic:
		return say("%s did not respond like the Messages API. Check the base URL; most end in /v1.", address)
	case notJSON || errors.Is(err, errWebPage):
		return say("%s did not respond like an OpenAI-compatible API. Check the base URL; most end in /v1.", address)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return &llm.Error{Message: fmt.Sprintf("The connection to %s failed: %v. Try again.", address, err), Transient: true}
}

func (e Endpoint) diagnoseRefusal(refused *Refusal, address string) *llm.Error {
	explained := &llm.Error{RetryAfter: refused.wait(), BadKey: refused.Status == http.StatusUnauthorized}
	variable := cmp.Or(e.KeyVariable, "OPENAI_API_KEY")
	switch status := refused.Status; {
	case status < http.StatusTooManyRequests && refused.Mentions("anthropic-workspace-id"):
		explained.Message = address + " needs a workspace for this key. Set ANTHROPIC_WORKSPACE_ID, or add anthropic-workspace-id to the provider's headers."
	case status == http.StatusUnauthorized && e.Key == "":
		explained.Message = address + " needs an API key. Enter one in Settings, or set " + variable + "."
	case status == http.StatusUnauthorized:
		explained.Message = address + " did not accept the API key. Enter it again in Settings, or check " + variable + "."
	case refused.Overflows():
		explained.Message, explained.Overflow = "The request does not fit the model's context window.", true
	case refused.isOutOfCredit():
		explained.Message = address + " says that the account is out of credit, or has reached its spending limit or daily quota."
	case status == http.StatusForbidden:
		explained.Message = address + " denied access. Check that the API key can use this model."
	case status == http.StatusNotFound:
		explained.Message = address + " does not recognise this model or this address. Check the model's name, and the base URL; most end in /v1."
	case status == http.StatusTooManyRequests:
		explained.Message, explained.Transient, explained.RateLimited = address+" is rate limiting your requests. Wait a little, or check your plan.", true, true
	case status == http.StatusRequestTimeout || status >= http.StatusInternalServerError && status != http.StatusNotImplemented:
		explained.Message, explained.Transient = fmt.Sprintf("%s failed with HTTP %d. Try again shortly.", address, status), true
	default:
		explained.Message = fmt.Sprintf("%s rejected the request with HTTP %d.", address, status)
	}
	explained.Transient = explained.Transient && refused.header.Get("X-Should-Retry") != "false"
	if said := refused.Said(); said != "" {
		explained.Message += " It said: " + said
	}
	return explained
}
