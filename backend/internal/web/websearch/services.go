package websearch

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"bottega/backend/event"
	"bottega/backend/internal/llm/hosted"
	"bottega/backend/internal/llm/transport"
	"bottega/backend/internal/web/markdown"
)

const (
	badKey  = "The key was not accepted: the user can enter another in Settings, under Web"
	noQuota = "The plan's searches are used up: tell the user"
)

// Key returns an API key. It is called only for a search, since a keychain may ask to be unlocked.
type Key func() (string, error)

// hit is a result of SearXNG or Tavily.
type hit struct{ Title, URL, Content string }

func resultsOf(hits []hit) (results Results) {
	for _, h := range hits {
		results.Links = append(results.Links, event.WebLink{URL: h.URL, Title: h.Title, Snippet: h.Content})
	}
	return results
}

// Searxng is a SearXNG instance.
func Searxng(baseURL string) Service {
	return Service{Name: "SearXNG", BaseURL: baseURL, search: func(ctx context.Context, query string) (Results, error) {
		var reply struct {
			Results []hit
			Failed  []any `json:"unresponsive_engines"`
		}
		err := exchange{
			url: baseURL + "/search?" + url.Values{"q": {query}, "format": {"json"}}.Encode(),
			advice: map[int]string{
				http.StatusForbidden:       "The instance must list json under search.formats in its settings.yml",
				http.StatusNotFound:        "The user can check its address in Settings, under Web",
				http.StatusTooManyRequests: "Its limiter blocks automated requests. The user can set server.limiter to false, or list this machine under pass_ip in its limiter.toml",
			},
		}.read(ctx, &reply)
		if err == nil && len(reply.Results) == 0 && len(reply.Failed) > 0 {
			err = fmt.Errorf("it found nothing, and %d of its engines did not respond. Try again later", len(reply.Failed))
		}
		return resultsOf(reply.Results), err
	}}
}

// Brave is the Brave Search API.
func Brave(baseURL string, key Key) Service {
	return Service{Name: "Brave Search", BaseURL: baseURL, search: func(ctx context.Context, query string) (results Results, err error) {
		x := exchange{
			url:       baseURL + "/res/v1/web/search?" + url.Values{"q": {query}, "count": {strconv.Itoa(maxResults)}}.Encode(),
			keyHeader: "X-Subscription-Token",
			advice: map[int]string{
				http.StatusUnauthorized: badKey, http.StatusForbidden: badKey, http.StatusPaymentRequired: noQuota,
				http.StatusUnprocessableEntity: "The query is longer than 50 words, or the key is wrong: the user can enter another in Settings, under Web",
			},
		}
		var reply struct {
			Web struct {
				Results []struct{ Title, URL, Description string }
			}
		}
		if x.key, err = key(); err == nil {
			err = x.read(ctx, &reply)
		}
		for _, h := range reply.Web.Results {
			results.Links = append(results.Links, event.WebLink{URL: h.URL, Title: h.Title, Snippet: markdown.Plain(h.Description)})
		}
		return results, err
	}}
}

// Tavily is the Tavily Search API.
func Tavily(baseURL string, key Key) Service {
	const planLimit, spendingLimit = 432, 433
	return Service{Name: "Tavily", BaseURL: baseURL, search: func(ctx context.Context, query string) (_ Results, err error) {
		x := exchange{
			url: baseURL + "/search", body: map[string]any{"query": query, "max_results": maxResults},
			keyHeader: "Authorization", keyPrefix: "Bearer ",
			advice: map[int]string{http.StatusBadRequest: "Reword the query", http.StatusUnauthorized: badKey, http.StatusForbidden: badKey, planLimit: noQuota, spendingLimit: noQuota},
		}
		var reply struct{ Results []hit }
		if x.key, err = key(); err == nil {
			err = x.read(ctx, &reply)
		}
		return resultsOf(reply.Results), err
	}}
}

// Hosted is the search of a model's provider, which has the model search and sum up.
func Hosted(endpoint transport.Endpoint, key Key, search hosted.Search, model string) Service {
	return Service{Name: search.Provider + "'s own search", BaseURL: endpoint.Base(), timeout: modelTimeout,
		search: func(ctx context.Context, query string) (results Results, err error) {
			endpoint := endpoint
			if endpoint.Key, err = key(); err == nil {
				results.Summary, results.Links, err = search.Run(ctx, endpoint, model, query)
			}
			return results, err
		}}
}
