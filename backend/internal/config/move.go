package config

import (
	"fmt"
	"slices"
	"strings"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm/provider"
)

// Corrected finds the provider at from, if to could be a correction of its address.
// The address of another provider or hosted service is a change of provider instead, and must not get its key.
func Corrected(settings setting.Settings, from, to string) (setting.Provider, bool) {
	at := slices.IndexFunc(settings.Providers, func(p setting.Provider) bool { return p.BaseURL == from })
	if at < 0 || slices.ContainsFunc(settings.Providers, func(p setting.Provider) bool { return p.BaseURL == to }) {
		return setting.Provider{}, false
	}
	old, service := settings.Providers[at], provider.PresetAt(to)
	return old, service.KeyVariable == "" || service.ID == old.Preset || service.ID == provider.PresetAt(from).ID
}

// MoveProvider corrects a provider's base URL. Its key and profiles go with it.
func (h *Home) MoveProvider(from, to string) (err error) {
	if to, err = TidyBaseURL(to); err != nil || from == to {
		return err
	}
	old, moves := Corrected(h.Settings(), from, to)
	if !moves {
		return fmt.Errorf("%s is the address of another provider. Add that provider with its own key", to)
	}
	// The key is copied first and removed last, so that a failure between the steps loses nothing.
	stored := old.Key == setting.KeyInKeychain || old.Key == setting.KeyInFile
	if stored {
		key, err := h.Key(from, false)
		if err == nil {
			err = h.setKey(to, &key)
		}
		if err != nil {
			return err
		}
	}
	if err := h.update(func(s *storedSettings) map[string]any { return s.move(from, to) }); err != nil || !stored {
		return err
	}
	return h.setKey(from, new(""))
}

func (s *storedSettings) move(from, to string) map[string]any {
	changes := map[string]any{}
	if s.defaultURL() == from {
		s.BaseURL, changes["base_url"] = to, to
	}
	if at := slices.IndexFunc(s.Providers, func(p setting.Provider) bool { return p.BaseURL == from }); at >= 0 {
		p := &s.Providers[at]
		// A name that came from the address follows it, unless a chain uses the name.
		if p.Name == freeName(nil, from) && !strings.Contains(s.Model+s.ExploreModel+s.SideModel, "@"+p.Name) {
			p.Name = ""
			p.Name = freeName(s.Providers, to)
		}
		p.BaseURL, changes["providers"] = to, s.Providers
	}
	return changes
}
