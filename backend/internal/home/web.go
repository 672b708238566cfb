package home

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/browser"
	"bottega/backend/internal/config"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/hosted"
	"bottega/backend/internal/llm/openai"
	"bottega/backend/internal/llm/provider"
	"bottega/backend/internal/llm/transport"

	webtools "bottega/backend/internal/tools/web"
	"bottega/backend/internal/web/websearch"
)

const defaultImageModel = "gpt-image-2.6-flare"

var errNoSearch = errors.New("no search service is set up. In Settings, under Web, enter the address of a SearXNG instance, or a key for Brave Search or Tavily; " +

	"or set BOTTEGA_SEARXNG_URL, BOTTEGA_BRAVE_KEY or BOTTEGA_TAVILY_KEY. Until then, WebFetch can read a known address")

// SearchService is the service that the settings choose, or else the first that is set up.
func (h *Home) SearchService() (websearch.Service, error) {
	setup, err := h.Config.Web()
	if err != nil {
		return websearch.Service{}, err
	} else if setup.SearxngOverride != "" {
		return websearch.Searxng(setup.SearxngOverride), nil
	}
	keyFor := func(baseURL string) websearch.Key {
		return func() (string, error) { return h.Config.SearchKey(baseURL) }
	}
	ofModel, hasHosted := h.hostedSearch()
	for _, option := range []struct {
		name    setting.SearchService
		service websearch.Service
		ready   bool
		lack    string
	}{
		{setting.SearxngSearch, websearch.Searxng(setup.Settings.SearxngURL), setup.Settings.SearxngURL != "", "it has no address"},
		{setting.BraveSearch, websearch.Brave(config.BraveURL, keyFor(config.BraveURL)), setup.BraveKey != setting.NoKey, "it has no key"},
		{setting.TavilySearch, websearch.Tavily(config.TavilyURL, keyFor(config.TavilyURL)), setup.TavilyKey != setting.NoKey, "it has no key"},
		{setting.ModelSearch, ofModel, hasHosted, "none of your models is hosted by OpenAI, Azure OpenAI, OpenRouter or Anthropic"},
	} {
		switch chosen := setup.Settings.Search; {
		case option.ready && (chosen == "" || chosen == option.name):
			return option.service, nil
		case chosen == option.name:
			return websearch.Service{}, fmt.Errorf("the search is set to %s, but %s. Change that in Settings, under Web", chosen, option.lack)
		}
	}
	return websearch.Service{}, errNoSearch
}

// searchKeys are those of the search services, to be masked.
func (h *Home) searchKeys() (keys []string) {
	for _, baseURL := range []string{config.BraveURL, config.TavilyURL} {
		if key, _ := h.Config.SearchKey(baseURL); key != "" { // one that cannot be read is reported by a search
			keys = append(keys, key)
		}
	}
	return keys
}

// hostedSearch takes the cheapest of the user's models whose provider has a search.
func (h *Home) hostedSearch() (websearch.Service, bool) {
	r := h.roster()
	for _, link := range config.Links(r.Settings, r.ExploreModel+","+r.Model) {
		if search, found := hosted.SearchOf(cmp.Or(link.Provider.Preset, provider.PresetAt(link.Provider.BaseURL).ID)); found {
			endpoint := meteredEndpoint(link, "", event.SearchCall, func(ctx context.Context) llm.Profile {
				key, _ := r.key(link.Provider) // the search has read it
				return h.catalog.Model(link.Provider, key, link.Model, setting.Profile{}).Profile(ctx)
			})
			return websearch.Hosted(transport.Endpoint(endpoint), func() (string, error) { return r.key(link.Provider) }, search, link.Model), true
		}
	}
	return websearch.Service{}, false
}

// meteredEndpoint tells the running tool of each call, so that it reaches the inspector and the turn's cost.
func meteredEndpoint(link config.Link, key string, purpose event.CallPurpose, profile func(context.Context) llm.Profile) openai.Endpoint {
	endpoint := provider.Endpoint(link.Provider, key)
	endpoint.Record = func(ctx context.Context, prompt string, exchange *llm.Exchange) {
		name := llm.Name{Provider: link.Provider.Name, Model: link.Model}
		tool.Meter(ctx, tool.ModelCall{Purpose: purpose, Model: name, Profile: profile(ctx), Prompt: prompt, Exchange: exchange})
	}
	return endpoint
}

// ImageModel is the image model that the settings choose.
func (h *Home) ImageModel() (webtools.ImageModel, error) {
	setup, err := h.Config.Web()
	r := h.roster()
	link := config.Links(r.Settings, setup.Settings.ImageModel+","+defaultImageModel)[0]
	// A provider's list of models gives the prices of text, so only the user's own count here.
	profile := func(context.Context) llm.Profile { return llm.Profile{Profile: link.Provider.Profiles[link.Model]} }
	return webtools.ImageModel{BaseURL: link.Provider.BaseURL, Draw: func(ctx context.Context, description, format string) (drawn openai.Drawing, err error) {
		key, err := r.key(link.Provider)
		if err == nil {
			drawn, err = meteredEndpoint(link, key, event.ImageCall, profile).Draw(ctx, link.Model, description, format)
		}
		if err != nil {
			err = fmt.Errorf("%s did not generate an image: %w\nThe user can choose another image model in Settings, under Web", link.Model, err)
		}
		return drawn, err
	}}, err
}

// Web is the service for the web settings.
type Web struct{ home *Home }

// WebSetup returns the web settings, and says which search service and which browser they lead to.
func (w *Web) WebSetup() (setting.WebSetup, error) {
	setup, err := w.home.Config.Web()
	if err != nil {
		return setup, err
	}
	service, err := w.home.SearchService()
	if setup.Search = service.Name; err != nil && !errors.Is(err, errNoSearch) {
		setup.SearchProblem = err.Error()
	}
	if setup.Browser, err = browser.Find(setup.Settings.BrowserPath); err != nil {
		setup.BrowserProblem = err.Error()
	}
	return setup, nil
}

// SetWeb stores the web settings and keys.
func (w *Web) SetWeb(change setting.WebChange) error { return w.home.Config.SetWeb(change) }

// TestSearch makes one search, and counts its results.
func (w *Web) TestSearch(ctx context.Context) (int, error) {
	service, err := w.home.SearchService()
	if err != nil {
		return 0, err
	}
	results, err := service.Search(ctx, "Go programming language")
	return len(results.Links), err
}
