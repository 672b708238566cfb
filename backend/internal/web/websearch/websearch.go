// Package websearch asks a search service that the user has set up.
package websearch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/web"
)

const (
	maxResults = 10
	maxTitle   = 200
	maxSnippet = 600
	maxReply   = 8 << 20
	timeout    = 20 * time.Second
	// modelTimeout allows for a model that searches several times.
	modelTimeout = 2 * time.Minute
)

// Results are what a search found.
type Results struct {
	// Summary is what a model made of the pages, if one searched.
	Summary string
	Links   []event.WebLink
}

// Service is one search service.
type Service struct {
	Name    string
	BaseURL string
	search  func(ctx context.Context, query string) (Results, error)
	timeout time.Duration
}

// Search returns the best results, each once, with web addresses alone.
func (s Service) Search(ctx context.Context, query string) (Results, error) {
	patience := cmp.Or(s.timeout, timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("it did not respond within %v. Try again", patience))
	defer cancel()
	found, err := s.search(ctx, query)
	if err != nil {
		return Results{}, fmt.Errorf("%s: %w", s.Name, cmp.Or(context.Cause(ctx), err))
	}
	results := Results{Summary: strings.TrimSpace(found.Summary)}
	for _, link := range found.Links {
		_, err := web.ParseURL(link.URL)
		known := slices.ContainsFunc(results.Links, func(other event.WebLink) bool { return other.URL == link.URL })
		if err == nil && strings.Contains(link.URL, "://") && !known && len(results.Links) < maxResults {
			link.Title, link.Snippet = clip.Line(link.Title, maxTitle), clip.Line(link.Snippet, maxSnippet)
			results.Links = append(results.Links, link)
		}
	}
	return results, nil
}

// exchange is one request for JSON.
type exchange struct {
	url  string
	body any
	// key goes into keyHeader, after keyPrefix.
	key, keyHeader, keyPrefix string
	// advice says what a status means at this service.
	advice map[int]string
}

func (x exchange) read(ctx context.Context, into any) error {
	method, body := http.MethodGet, []byte(nil)
	if x.body != nil {
		method = http.MethodPost
		body, _ = json.Marshal(x.body) // it holds strings and numbers
	}
	request, err := http.NewRequestWithContext(ctx, method, x.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Close = true
	request.Header.Set("Accept", "application/json")
	if x.body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if x.key != "" {
		request.Header.Set(x.keyHeader, x.keyPrefix+x.key)
	}
	reply, err := (&http.Client{CheckRedirect: stayOnHost}).Do(request)
	if err != nil {
		return fmt.Errorf("it cannot be reached (%w). The user can check it in Settings, under Web", web.Explain(err))
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		general := "Try again later"
		if reply.StatusCode == http.StatusTooManyRequests {
			general = "It is rate limiting requests: wait a little"
		}
		return fmt.Errorf("it returned HTTP %d. %s%s", reply.StatusCode, cmp.Or(x.advice[reply.StatusCode], general), x.reasonIn(reply.Body))
	}
	if err := json.NewDecoder(io.LimitReader(reply.Body, maxReply)).Decode(into); err != nil {
		return errors.New("its response is not valid search result JSON. The user can check its address in Settings, under Web")
	}
	return nil
}

// reasonIn quotes why a service has refused: SearXNG says so in error, and Tavily in detail.error.
func (x exchange) reasonIn(body io.Reader) string {
	var refusal struct {
		Error  string
		Detail struct{ Error string }
	}
	_ = json.NewDecoder(io.LimitReader(body, maxReply)).Decode(&refusal) // other forms give no reason
	reason := cmp.Or(refusal.Error, refusal.Detail.Error)
	if reason == "" {
		return ""
	} else if x.key != "" {
		reason = strings.ReplaceAll(reason, x.key, "[your key]")
	}
	return ". It said:\n" + web.Quote(clip.Line(reason, maxSnippet))
}

// stayOnHost keeps the query and the key from a host that nobody has approved.
func stayOnHost(next *http.Request, earlier []*http.Request) error {
	const maxRedirects = 5
	first := earlier[0].URL
	if next.URL.Hostname() != first.Hostname() || first.Scheme == "https" && next.URL.Scheme != "https" || len(earlier) > maxRedirects {
		return fmt.Errorf("it redirects to %s", next.URL.Host)
	}
	return nil
}
