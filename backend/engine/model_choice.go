package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/config"
)

// SetChatModel has a chat ask a model first, from its next turn on. The agent's chain follows as its fallbacks.
func (w *Workspace) SetChatModel(chat string, choice event.ModelChoice) error {
	if _, err := config.WithChoice(w.home.Settings(), choice); err != nil {
		return err
	}
	return w.store.SetModelChoice(chat, choice)
}

// modelChoice yields to BOTTEGA_MODEL in a run, where that variable is the way to choose.
func (w *Workspace) modelChoice(chat string) (event.ModelChoice, error) {
	if w.options.Purpose == ForRun && config.ModelIsOverridden() {
		return event.ModelChoice{}, nil
	}
	return w.store.ModelChoice(chat)
}

// ChatModels tells which models a chat's next turn will ask. It calls no provider.
func (w *Workspace) ChatModels(chat string) (models event.ChatModels, err error) {
	if models.Choice, err = w.modelChoice(chat); err != nil {
		return models, err
	}
	settings := w.home.Settings()
	chain, lost := config.WithChoice(settings, models.Choice)
	if lost != nil { // it is shown, so that the user can see what to replace
		models.Chain = []event.ModelChoice{{Provider: models.Choice.Provider, Model: models.Choice.Model}}
	}
	for _, link := range config.Links(settings, cmp.Or(chain, settings.Model)) {
		if entry := (event.ModelChoice{Provider: link.Provider.Name, Model: link.Model}); !slices.Contains(models.Chain, entry) {
			models.Chain = append(models.Chain, entry)
		}
	}
	for _, p := range config.ProvidersInUse(settings) {
		models.Providers = append(models.Providers, p.Name)
	}
	return models, nil
}

// ModelOffers lists the models of a provider that ChatModels has named.
func (h *Home) ModelOffers(ctx context.Context, name string) (offers event.ModelOffers, err error) {
	r := h.roster()
	providers := config.ProvidersInUse(r.Settings)
	at := slices.IndexFunc(providers, func(p event.Provider) bool { return p.Name == name })
	if at < 0 {
		return offers, fmt.Errorf("there is no provider named %q", name)
	}
	var inUse []string
	for _, link := range config.Links(r.Settings, r.Model+","+r.ExploreModel+","+r.SideModel) {
		if link.Provider.Name == name && !slices.Contains(inUse, link.Model) {
			inUse = append(inUse, link.Model)
		}
	}
	overrides, faulty := config.EnvironmentOverrides()
	key, err := r.key(providers[at])
	if err = cmp.Or(faulty, err); err != nil {
		return offers, err
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	if offers.Models, err = h.catalog.Offers(ctx, providers[at], key, inUse, overrides.Profile); err != nil {
		offers.Problem = explainTimeout(err).Error()
	}
	return offers, nil
}
