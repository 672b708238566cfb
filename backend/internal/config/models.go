package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm/provider"
)

// Link is one model of a chain.
type Link struct {
	Provider setting.Provider
	Model    string
}

// Links reads a chain such as "cheap, strong@openrouter". A model with no provider is the default one's.
// What follows an @ is a part of the model's name unless it names a provider or a preset.
func Links(settings setting.Settings, chain string) []Link {
	var links []Link
	for entry := range strings.SplitSeq(chain, ",") {
		link := Link{Provider: settings.Providers[0], Model: strings.TrimSpace(entry)}
		if at := strings.LastIndexByte(link.Model, '@'); at > 0 {
			if named, ok := providerNamed(settings.Providers, link.Model[at+1:]); ok {
				link = Link{named, link.Model[:at]}
			}
		}
		if link.Model != "" {
			links = append(links, link)
		}
	}
	return links
}

func providerNamed(providers []setting.Provider, name string) (setting.Provider, bool) {
	if at := slices.IndexFunc(providers, func(p setting.Provider) bool { return p.Name == name }); at >= 0 {
		return providers[at], true
	}
	preset := provider.PresetNamed(name)
	return setting.Provider{Name: name, BaseURL: preset.BaseURL}, preset.ID != ""
}

// withDefault puts the provider at baseURL first, and makes one if there is none.
func withDefault(providers []setting.Provider, baseURL string) []setting.Provider {
	if at := slices.IndexFunc(providers, func(p setting.Provider) bool { return p.BaseURL == baseURL }); at >= 0 {
		return slices.Concat(providers[at:at+1], providers[:at], providers[at+1:])
	}
	return slices.Concat([]setting.Provider{{Name: freeName(providers, baseURL), BaseURL: baseURL}}, providers)
}

func freeName(providers []setting.Provider, baseURL string) string {
	stem := provider.PresetAt(baseURL).ID
	if parsed, err := url.Parse(baseURL); stem == "" && err == nil {
		stem = parsed.Host
	}
	name := cmp.Or(stem, "default")
	for n := 2; slices.ContainsFunc(providers, func(p setting.Provider) bool { return p.Name == name }); n++ {
		name = stem + "-" + strconv.Itoa(n)
	}
	return name
}

// ProviderAt is the provider with an address, or what it would be if it were added.
func ProviderAt(settings setting.Settings, baseURL string) setting.Provider {
	return withDefault(settings.Providers, baseURL)[0]
}

// SetConnection adds or updates a provider, with the key if one is given, and makes its model the agent's.
func (h *Home) SetConnection(connection setting.Connection) error {
	baseURL, err := TidyBaseURL(connection.BaseURL)
	if err != nil {
		return err
	}
	if _, moves := Corrected(h.Settings(), connection.Corrects, baseURL); moves {
		if err := h.MoveProvider(connection.Corrects, baseURL); err != nil {
			return err
		}
	}
	if err := h.setKey(baseURL, connection.Key); err != nil {
		return err
	}
	return h.update(func(stored *storedSettings) map[string]any {
		changes := map[string]any{"base_url": baseURL, "model": strings.TrimSpace(connection.Model)}
		if old := stored.defaultURL(); old != baseURL && stored.Model+stored.ExploreModel+stored.SideModel != "" {
			// The provider that was the default stays, and the other chains go on meaning its models.
			before := setting.Settings{Providers: withDefault(stored.Providers, old)}
			stored.ExploreModel, stored.SideModel = spelledOut(before, stored.ExploreModel), spelledOut(before, stored.SideModel)
			stored.Providers, changes["explore_model"], changes["side_model"] = before.Providers, stored.ExploreModel, stored.SideModel
		}
		stored.Providers = withDefault(stored.Providers, baseURL)
		stored.Providers[0].Preset = cmp.Or(connection.Preset, stored.Providers[0].Preset)
		changes["providers"] = stored.Providers
		return changes
	})
}

func spelledOut(settings setting.Settings, chain string) string {
	var entries []string
	for _, link := range Links(settings, chain) {
		entries = append(entries, link.Model+"@"+link.Provider.Name)
	}
	return strings.Join(entries, ", ")
}

// SetProvider adds a provider or replaces the one at its address, with the key if one is given.
func (h *Home) SetProvider(changed setting.Provider, key *string) (err error) {
	if changed.BaseURL, err = TidyBaseURL(changed.BaseURL); err != nil {
		return err
	}
	changed.Key = ""
	return h.updateProviders(changed.BaseURL, key, func(others []setting.Provider) []setting.Provider {
		changed.Name = cmp.Or(strings.TrimSpace(changed.Name), freeName(others, changed.BaseURL))
		return []setting.Provider{changed}
	})
}

// RemoveProvider forgets a provider and its key, unless a chain uses it.
func (h *Home) RemoveProvider(name string) error {
	settings := h.Settings()
	at := slices.IndexFunc(settings.Providers, func(p setting.Provider) bool { return p.Name == name })
	inUse := slices.ContainsFunc(Links(settings, settings.Model+","+settings.ExploreModel+","+settings.SideModel), func(l Link) bool { return l.Provider.Name == name })
	switch {
	case at < 0:
		return fmt.Errorf("there is no provider named %q", name)
	case at == 0:
		return errors.New("this is the default provider; connect another one first")
	case inUse:
		return fmt.Errorf("a fallback chain uses %s; remove its models from the chain first", name)
	}
	return h.updateProviders(settings.Providers[at].BaseURL, new(""), func([]setting.Provider) []setting.Provider { return nil })
}

// updateProviders puts a replacement, or none, in the place of the provider at baseURL.
func (h *Home) updateProviders(baseURL string, key *string, replacement func(others []setting.Provider) []setting.Provider) error {
	err := h.update(func(stored *storedSettings) map[string]any {
		all := slices.Clone(stored.Providers)
		isIt := func(p setting.Provider) bool { return p.BaseURL == baseURL }
		at := slices.IndexFunc(all, isIt)
		others := slices.DeleteFunc(all, isIt)
		if at < 0 {
			at = len(others)
		}
		stored.Providers = slices.Insert(others, at, replacement(others)...)
		return map[string]any{"providers": stored.Providers}
	})
	if err != nil {
		return err
	}
	return h.setKey(baseURL, key)
}

// SetRouting stores the chains and the spending cap. An agent's chain that the environment sets is left as it was.
func (h *Home) SetRouting(routing setting.Routing) error {
	return h.update(func(stored *storedSettings) map[string]any {
		stored.SpendingCap = routing.SpendingCap
		changes := map[string]any{"explore_model": routing.ExploreModel, "side_model": routing.SideModel, "spending_cap": routing.SpendingCap}
		if !h.ModelIsOverridden() {
			changes["model"] = routing.Model
		}
		return changes
	})
}
