package config

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"bottega/backend/internal/config/setting"
)

// The addresses of the search services that take a key. Each key is stored under its own.
const (
	BraveURL  = "https://api.search.brave.com"
	TavilyURL = "https://api.tavily.com"
)

// The variables that give those keys.
const (
	BraveKeyVariable  = "BOTTEGA_BRAVE_KEY"
	TavilyKeyVariable = "BOTTEGA_TAVILY_KEY"
)

const searxngVariable = "BOTTEGA_SEARXNG_URL"

type webSettings setting.WebSettings

func (s webSettings) check() error {
	_, err := tidySearxngURL("searxng_url", s.SearxngURL)
	return cmp.Or(err, oneOf("search", s.Search, setting.SearxngSearch, setting.BraveSearch, setting.TavilySearch, setting.ModelSearch))
}

// tidySearxngURL takes the address of a page of results too.
func tidySearxngURL(name, address string) (string, error) {
	if address = strings.TrimSpace(address); address == "" {
		return "", nil
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return "", fmt.Errorf("%s must be a web address such as http://localhost:8888, not %q", name, address)
	}
	parsed.RawQuery, parsed.Fragment = "", ""
	return strings.TrimSuffix(strings.TrimRight(parsed.String(), "/"), "/search"), nil
}

// Web reads the web settings and where the keys are. It leaves what follows from them empty.
func (h *Home) Web() (setup setting.WebSetup, err error) {
	stored, err := h.storedSettings()
	if err != nil {
		return setup, err
	}
	setup.Settings = setting.WebSettings(stored.Web)
	setup.Settings.SearxngURL, _ = tidySearxngURL("", stored.Web.SearxngURL) // it has been checked
	setup.BraveKey, setup.TavilyKey = h.searchKeyPlace(BraveURL), h.searchKeyPlace(TavilyURL)
	setup.SearxngOverride, err = tidySearxngURL(searxngVariable, h.environment(searxngVariable))
	return setup, err
}

func (h *Home) searchKeyInEnvironment(baseURL string) string {
	return h.environment(map[string]string{BraveURL: BraveKeyVariable, TavilyURL: TavilyKeyVariable}[baseURL])
}

func (h *Home) searchKeyPlace(baseURL string) setting.KeyPlace {
	if h.searchKeyInEnvironment(baseURL) != "" {
		return setting.KeyEnvironment
	}
	_, place, _ := h.findKey(baseURL, false, h.environment) // a file that cannot be read is reported when the key is needed
	return place
}

// SearchKey is the key for BraveURL or TavilyURL.
func (h *Home) SearchKey(baseURL string) (string, error) {
	if key := h.searchKeyInEnvironment(baseURL); key != "" {
		return key, nil
	}
	return h.Key(baseURL, false)
}

// SetWeb stores the web settings, and the keys that are given.
func (h *Home) SetWeb(change setting.WebChange) error {
	err := h.update(func(stored *storedSettings) map[string]any {
		stored.Web = webSettings(change.Settings)
		return map[string]any{"web": stored.Web}
	})
	if err != nil {
		return err
	}
	return cmp.Or(h.setKey(BraveURL, change.BraveKey), h.setKey(TavilyURL, change.TavilyKey))
}
