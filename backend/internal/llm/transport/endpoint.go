// Package transport carries the calls of every model API. It has the timeouts, the limits, the retries,
// the classes of error and the record of each exchange.
package transport

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"bottega/backend/internal/llm"
)

const anthropicVersion = "2023-06-01"

// Endpoint is a server and the key for it.
type Endpoint struct {
	// BaseURL may have a query, which then goes with every request.
	BaseURL string
	Key     string
	// KeyVariable is where else the key may be given, for errors to name. It is OPENAI_API_KEY if empty.
	KeyVariable string
	// Headers go with every request, in place of ours. A value may hold ${env:NAME}.
	Headers map[string]string
	// Anthropic is set for a server that wants the headers of the Messages API.
	Anthropic bool
	// IdleTimeout is how long the server may stay silent; 0 means the default.
	IdleTimeout time.Duration
	// Record, if set, is told of each search and each image that is asked for.
	Record func(ctx context.Context, prompt string, exchange *llm.Exchange)
}

// Base is the base URL without its query.
func (e Endpoint) Base() string {
	base, _, _ := strings.Cut(e.BaseURL, "?")
	return strings.TrimRight(base, "/")
}

// Fetch reads JSON from an address on the endpoint's server. It posts body, if there is one.
func (e Endpoint) Fetch(ctx context.Context, address string, body []byte, into any) error {
	return e.Begin("").Fetch(ctx, address, body, into)
}

// Report tells Record of a call.
func (e Endpoint) Report(ctx context.Context, prompt string, exchange *llm.Exchange) {
	if e.Record != nil {
		e.Record(ctx, prompt, exchange)
	}
}

// address gives a request the endpoint's query, key and headers.
func (e Endpoint) address(request *http.Request) {
	if e.Anthropic && strings.HasSuffix(request.URL.Path, "/models") {
		request.URL.RawQuery = "limit=1000" // a page has 20 otherwise
	}
	if _, query, has := strings.Cut(e.BaseURL, "?"); has {
		request.URL.RawQuery = strings.TrimSuffix(query+"&"+request.URL.RawQuery, "&")
	}
	if e.Key != "" {
		request.Header.Set("Authorization", "Bearer "+e.Key)
	}
	if e.Anthropic {
		request.Header.Set("Anthropic-Version", anthropicVersion)
		if e.Key != "" {
			request.Header.Set("X-Api-Key", e.Key)
		}
		if request.URL.Host == "api.anthropic.com" { // gateways read either header
			request.Header.Del("Authorization")
		}
	}
	for name, value := range e.Headers {
		if value = expand(value); value != "" {
			request.Header.Set(name, value)
		}
	}
}

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{env:([^{}]+)\}`) })

func expand(value string) string {
	return strings.TrimSpace(variable().ReplaceAllStringFunc(value, func(written string) string {
		return currentNetwork().getenv(variable().FindStringSubmatch(written)[1])
	}))
}

// Secrets are the values of the headers and of the query's members whose names suggest a credential.
func (e Endpoint) Secrets() (secrets []string) {
	add := func(name, value string) {
		if !containsAny(strings.ToLower(name), "key", "token", "auth", "secret", "cookie", "sig") {
			return
		}
		if words := strings.Fields(expand(value)); len(words) > 0 {
			secrets = append(secrets, words[len(words)-1]) // without a scheme such as Bearer
		}
	}
	for name, value := range e.Headers {
		add(name, value)
	}
	_, query, _ := strings.Cut(e.BaseURL, "?")
	members, _ := url.ParseQuery(query) // what does parse is enough
	for name := range members {
		add(name, members.Get(name))
	}
	return secrets
}
