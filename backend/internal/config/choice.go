package config

import (
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
)

// WithChoice is the agent's chain with a chat's own model at its front.
func WithChoice(settings setting.Settings, choice event.ModelChoice) (string, error) {
	if choice.Agent != "" { // a hosted agent calls its own model
		return settings.Model, nil
	}
	if err := checkEffort("the effort", choice.Effort); err != nil || choice.Model == "" {
		return settings.Model, err
	}
	if strings.Contains(choice.Model, ",") {
		return "", fmt.Errorf("%q is not a single model name", choice.Model)
	}
	if _, found := providerNamed(settings.Providers, choice.Provider); !found {
		return "", fmt.Errorf("this chat's model is at %s, which is not one of your providers. Choose another model", choice.Provider)
	}
	return choice.Model + "@" + choice.Provider + "," + settings.Model, nil
}

// ModelIsOverridden reports whether the environment sets the agent's chain.
func (h *Home) ModelIsOverridden() bool { return h.environment(modelVariable) != "" }

// ProvidersInUse returns the user's providers, and then the presets that a chain names.
// The default provider is included only if there is a sign that the user chose it.
func ProvidersInUse(settings setting.Settings) []setting.Provider {
	providers := slices.Clone(settings.Providers)
	links := Links(settings, settings.Model+","+settings.ExploreModel+","+settings.SideModel)
	if first := providers[0]; first.BaseURL == defaultBaseURL && first.Key == setting.NoKey {
		providers = providers[1:]
	}
	for _, link := range links {
		if !slices.ContainsFunc(providers, func(p setting.Provider) bool { return p.Name == link.Provider.Name }) {
			providers = append(providers, link.Provider)
		}
	}
	return providers
}
