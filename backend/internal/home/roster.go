package home

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/config"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/transport"
)

// Chains returns the models for a chat's turn. It notes every key that is set up, since the turn must hide them all.
func (h *Home) Chains(choice event.ModelChoice, keys *Keys) (chat.Models, error) {
	r := h.roster()
	models, err := r.chains(choice)
	keys.Note(append(r.allKeys(), h.searchKeys()...)...)
	return models, err
}

// ModelsInUse joins all the chains.
func (h *Home) ModelsInUse() ([]llm.Model, error) {
	r := h.roster()
	return r.chain(r.Model, r.ExploreModel, r.SideModel)
}

// roster makes models from the settings as they were at one moment.
type roster struct {
	setting.Settings
	home *Home
	// keys are by base URL. Each is read once, since a keychain is slow.
	keys map[string]string
}

func (h *Home) roster() roster { return roster{h.Config.Settings(), h, map[string]string{}} }

// rosterWith puts a connection that has not been saved first among the providers.
func (h *Home) rosterWith(connection setting.Connection) (roster, error) {
	r := h.roster()
	baseURL, err := config.TidyBaseURL(connection.BaseURL)
	first := config.ProviderAt(r.Settings, baseURL)
	if old, moves := config.Corrected(r.Settings, connection.Corrects, baseURL); moves && err == nil {
		if connection.Key == nil && (old.Key == setting.KeyInKeychain || old.Key == setting.KeyInFile) {
			r.keys[baseURL], err = r.key(old)
		}
		first = old
		first.BaseURL = baseURL
	}
	first.Preset = cmp.Or(connection.Preset, first.Preset)
	r.Providers = slices.Insert(r.Providers, 0, first)
	if connection.Key != nil {
		r.keys[baseURL] = strings.TrimSpace(*connection.Key)
	}
	return r, err
}

func (r roster) key(p setting.Provider) (key string, err error) {
	if key, known := r.keys[p.BaseURL]; known {
		return key, nil
	}
	if _, err := config.TidyBaseURL(p.BaseURL); err != nil {
		return "", err
	}
	if key, err = r.home.Config.Key(p.BaseURL, p.BaseURL == r.BaseURL); err == nil {
		r.keys[p.BaseURL] = key
		fault.Hide(key)
	}
	return key, err
}

// allKeys are those of every provider, and of any preset that a chain has named.
func (r roster) allKeys() (keys []string) {
	for _, p := range r.Providers {
		_, _ = r.key(p) // a key that cannot be read is reported if a chain needs it
		keys = append(keys, transport.Endpoint{BaseURL: p.BaseURL, Headers: p.Headers}.Secrets()...)
	}
	for _, key := range r.keys {
		if key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// model makes a link's model. An effort replaces its profile's.
func (r roster) model(link config.Link, effort string) (llm.Model, error) {
	overrides, err := r.home.Config.Overrides()
	if err != nil {
		return nil, SetupError{err}
	}
	if link.Provider.BaseURL == r.BaseURL {
		link.Provider.API = cmp.Or(overrides.API, link.Provider.API)
	}
	overrides.Profile.Effort = cmp.Or(effort, overrides.Profile.Effort)
	key, err := r.key(link.Provider)
	return r.home.catalog.Model(link.Provider, key, link.Model, overrides.Profile), err
}

// chain joins chains, with each model once.
func (r roster) chain(chains ...string) (models []llm.Model, err error) {
	for _, link := range config.Links(r.Settings, strings.Join(chains, ",")) {
		model, err := r.model(link, "")
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(models, func(other llm.Model) bool { return other.Name() == model.Name() }) {
			models = append(models, model)
		}
	}
	return models, nil
}

// chains appends the agent's chain to the other chains, so that none is empty and a failing one blocks nothing.
// A chat's chosen model goes at the front of the agent's chain.
func (r roster) chains(choice event.ModelChoice) (models chat.Models, err error) {
	if r.Problem != "" {
		return models, errors.New(r.Problem)
	}
	if choice.Agent != "" { // side tasks, such as a commit message, still use the models in the settings
		choice = event.ModelChoice{}
	}
	if r.Model, err = config.WithChoice(r.Settings, choice); err != nil {
		return models, err
	}
	models.Health, models.SpendingCap = &r.home.Health, r.SpendingCap
	if models.Agent, err = r.chain(r.Model); len(models.Agent) == 0 {
		return models, cmp.Or(err, ErrNoModel)
	}
	if models.Agent[0], err = r.model(config.Links(r.Settings, r.Model)[0], choice.Effort); err != nil {
		return models, err
	}
	if models.Explore, err = r.chain(r.ExploreModel, r.Model); err != nil {
		return models, err
	}
	models.Side, err = r.chain(r.SideModel, r.Model)
	return models, err
}
