package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/provider"
)

// ErrNoModel means that no model has been chosen.
var ErrNoModel = errors.New("no model is set up")

// SetupError is a fault in the variables that set the model up.
type SetupError struct{ error }

const (
	listTimeout = 15 * time.Second
	testTimeout = 2 * time.Minute
)

// Presets lists the providers that Bottega knows.
func Presets() []event.Preset { return provider.Presets() }

// SetConnection adds or updates a provider, and makes its model the agent's.
func (h *Home) SetConnection(connection event.Connection) error {
	defer h.forgetModels()
	return h.config.SetConnection(connection)
}

// SetProvider adds a provider or replaces the one at its address. A nil key keeps the stored one.
func (h *Home) SetProvider(changed event.Provider, key *string) error {
	defer h.forgetModels()
	return h.config.SetProvider(changed, key)
}

// MoveProvider corrects a provider's base URL, and keeps its key and profiles.
func (h *Home) MoveProvider(from, to string) error {
	defer h.forgetModels()
	return h.config.MoveProvider(from, to)
}

// PresetsWithKeys names the presets whose keys are in the environment. It may wait for the login shell.
func (h *Home) PresetsWithKeys() []string { return h.config.PresetsWithKeys() }

// RemoveProvider forgets a provider and its key.
func (h *Home) RemoveProvider(name string) error { return h.config.RemoveProvider(name) }

// SetRouting stores the chains and the spending cap.
func (h *Home) SetRouting(routing event.Routing) error {
	defer h.forgetModels()
	return h.config.SetRouting(routing)
}

func (h *Home) forgetModels() {
	h.catalog.Forget()
	h.health.Forget()
}

// ModelFacts describes every model of every chain.
func (h *Home) ModelFacts(ctx context.Context) ([]event.ModelFacts, error) {
	r := h.roster()
	models, err := r.chain(r.Model, r.ExploreModel, r.SideModel)
	var facts []event.ModelFacts
	for _, model := range models {
		facts = append(facts, factsOf(ctx, model))
	}
	return facts, err
}

func factsOf(ctx context.Context, model llm.Model) event.ModelFacts {
	name, profile := model.Name(), model.Profile(ctx)
	return event.ModelFacts{Provider: name.Provider, Model: name.Model, Profile: profile.Profile, Warning: agent.WindowWarning(name, profile)}
}

// Models lists the models that an endpoint offers.
func (h *Home) Models(ctx context.Context, connection event.Connection) ([]string, error) {
	r, err := h.rosterWith(connection)
	if err != nil {
		return nil, err
	}
	key, err := r.key(r.Providers[0])
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	models, err := provider.Endpoint(r.Providers[0], key).Models(ctx)
	return models, explainTimeout(err)
}

// TestConnection makes one small call of the kind that the agent makes, to each model of the chain, and explains
// every failure. It describes the first model, with the warnings of all.
func (h *Home) TestConnection(ctx context.Context, connection event.Connection) (facts event.ModelFacts, err error) {
	h.catalog.Forget()
	r, err := h.rosterWith(connection)
	if err != nil {
		return facts, err
	}
	models, err := r.chain(connection.Model)
	if len(models) == 0 {
		return facts, cmp.Or(err, ErrNoModel)
	}
	var failures []error
	var warnings []string
	for n, model := range models {
		var tried event.ModelFacts
		name := model.Name()
		if err = h.checkProviderOf(ctx, connection, name); err == nil {
			tried, err = tryModel(ctx, model)
		}
		if err != nil && len(models) > 1 {
			err = fmt.Errorf("%s: %w", name.Model, err)
		}
		if failures = append(failures, err); n == 0 {
			facts = tried
		}
		if tried.Warning != "" {
			warnings = append(warnings, tried.Warning)
		}
	}
	facts.Warning = strings.Join(warnings, " ")
	return facts, errors.Join(failures...)
}

// checkProviderOf catches a misspelt provider, which would pass for a part of the model's name: some
// servers answer to any name. A name that really has an @ in it is on the server's list.
func (h *Home) checkProviderOf(ctx context.Context, connection event.Connection, name llm.Name) error {
	at := strings.LastIndexByte(name.Model, '@')
	spelledOut := strings.Contains(connection.Model, name.Model+"@"+name.Provider)
	if at <= 0 || spelledOut {
		return nil
	}
	if listed, _ := h.Models(ctx, connection); slices.Contains(listed, name.Model) {
		return nil
	}
	return fmt.Errorf("there is no provider named %q. Add it under Providers, or write %s@%s if that is the model's whole name", name.Model[at+1:], name.Model, name.Provider)
}

func tryModel(ctx context.Context, model llm.Model) (facts event.ModelFacts, err error) {
	ctx, cancel := context.WithTimeout(ctx, testTimeout)
	defer cancel()
	// Offering a tool shows now, rather than in the first chat, whether the server allows any.
	unused := tool.Define[struct {
		Note string `json:"note"`
	}]("Note", "Keeps a note. Not needed here.", nil)
	request := llm.Request{
		Messages: []llm.Message{{Role: llm.User, Text: "Reply with the one word: ready"}},
		Tools:    []llm.ToolSpec{unused.Spec},
	}
	if _, err := model.Stream(ctx, request, func(llm.Delta) {}); err != nil {
		return facts, explainTimeout(err)
	}
	return factsOf(ctx, model), nil
}

func explainTimeout(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("the server did not answer in time; check the base URL, and that the server is running")
	}
	return err
}
