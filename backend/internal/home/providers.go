package home

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/config"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/local"
	"bottega/backend/internal/llm/provider"
)

// Providers is the service that sets models up, lists them and tests them.
type Providers struct{ home *Home }

// ErrNoModel means that no model has been chosen.
var ErrNoModel = errors.New("no model is set up")

// SetupError is an error in the environment variables that configure the model, or in the choice of a hosted agent or candidates.
type SetupError struct{ error }

// AsSetupError makes a SetupError.
func AsSetupError(err error) error { return SetupError{err} }

const (
	listTimeout = 15 * time.Second
	testTimeout = 2 * time.Minute
)

// Presets lists the providers that Bottega knows.
func (*Providers) Presets() []setting.Preset { return provider.Presets() }

// SetConnection adds or updates a provider, and makes its model the agent's.
func (s *Providers) SetConnection(connection setting.Connection) error {
	defer s.forgetModels()
	return s.home.Config.SetConnection(connection)
}

// SetProvider adds a provider or replaces the one at its address. A nil key keeps the stored one.
func (s *Providers) SetProvider(changed setting.Provider, key *string) error {
	defer s.forgetModels()
	return s.home.Config.SetProvider(changed, key)
}

// MoveProvider corrects a provider's base URL, and keeps its key and profiles.
func (s *Providers) MoveProvider(from, to string) error {
	defer s.forgetModels()
	return s.home.Config.MoveProvider(from, to)
}

// PresetsWithKeys names the presets whose keys are in the environment. It may wait for the login shell.
func (s *Providers) PresetsWithKeys() []string { return s.home.Config.PresetsWithKeys() }

// RemoveProvider forgets a provider and its key.
func (s *Providers) RemoveProvider(name string) error { return s.home.Config.RemoveProvider(name) }

// SetRouting stores the chains and the spending cap.
func (s *Providers) SetRouting(routing setting.Routing) error {
	defer s.forgetModels()
	return s.home.Config.SetRouting(routing)
}

func (s *Providers) forgetModels() {
	s.home.catalog.Forget()
	s.home.Health.Forget()
}

// ModelFacts describes every model of every chain.
func (s *Providers) ModelFacts(ctx context.Context) ([]setting.ModelFacts, error) {
	models, err := s.home.ModelsInUse()
	var facts []setting.ModelFacts
	for _, model := range models {
		facts = append(facts, factsOf(ctx, model))
	}
	return facts, err
}

func factsOf(ctx context.Context, model llm.Model) setting.ModelFacts {
	name, profile := model.Name(), model.Profile(ctx)
	return setting.ModelFacts{Provider: name.Provider, Model: name.Model, Profile: profile.Profile, Warning: agent.WindowWarning(name, profile)}
}

// Models lists the models that an endpoint offers.
func (s *Providers) Models(ctx context.Context, connection setting.Connection) ([]string, error) {
	r, err := s.home.rosterWith(connection)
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
func (s *Providers) TestConnection(ctx context.Context, connection setting.Connection) (facts setting.ModelFacts, err error) {
	s.home.catalog.Forget()
	r, err := s.home.rosterWith(connection)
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
		var tried setting.ModelFacts
		name := model.Name()
		if err = s.checkProviderOf(ctx, connection, name); err == nil {
			tried, err = TryModel(ctx, model)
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

// checkProviderOf catches a misspelt provider, which would be read as part of the model's name and accepted by servers that allow any name.
// A name that really contains an @ is on the server's list.
func (s *Providers) checkProviderOf(ctx context.Context, connection setting.Connection, name llm.Name) error {
	at := strings.LastIndexByte(name.Model, '@')
	spelledOut := strings.Contains(connection.Model, name.Model+"@"+name.Provider)
	if at <= 0 || spelledOut {
		return nil
	}
	if listed, _ := s.Models(ctx, connection); slices.Contains(listed, name.Model) {
		return nil
	}
	return fmt.Errorf("there is no provider named %q. Add it under Providers, or write %s@%s if that is the model's whole name", name.Model[at+1:], name.Model, name.Provider)
}

// TryModel asks a model for one word.
func TryModel(ctx context.Context, model llm.Model) (facts setting.ModelFacts, err error) {
	ctx, cancel := context.WithTimeout(ctx, testTimeout)
	defer cancel()
	// Offering a tool shows now, rather than in the first chat, whether the server allows any.
	unused := tool.Define[struct {
		Note string `json:"note"`
	}]("Note", "Saves a note. Not needed here.", nil)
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
		return errors.New("the server did not respond in time; check the base URL, and that the server is running")
	}
	return err
}

// ModelOffers lists the models of a provider that ChatModels has named.
func (s *Providers) ModelOffers(ctx context.Context, name string) (offers event.ModelOffers, err error) {
	r := s.home.roster()
	providers := config.ProvidersInUse(r.Settings)
	at := slices.IndexFunc(providers, func(p setting.Provider) bool { return p.Name == name })
	if at < 0 {
		return offers, fmt.Errorf("there is no provider named %q", name)
	}
	var inUse []string
	for _, link := range config.Links(r.Settings, r.Model+","+r.ExploreModel+","+r.SideModel) {
		if link.Provider.Name == name && !slices.Contains(inUse, link.Model) {
			inUse = append(inUse, link.Model)
		}
	}
	overrides, faulty := s.home.Config.Overrides()
	key, err := r.key(providers[at])
	if err = cmp.Or(faulty, err); err != nil {
		return offers, err
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	if offers.Models, err = s.home.catalog.Offers(ctx, providers[at], key, inUse, overrides.Profile); err != nil {
		offers.Problem = explainTimeout(err).Error()
	}
	return offers, nil
}

// LocalServers lists the model servers on their usual ports, or at the addresses in
// BOTTEGA_LOCAL_SERVERS when that is set.
func (*Providers) LocalServers(ctx context.Context) []event.LocalServer {
	addresses, set := os.LookupEnv("BOTTEGA_LOCAL_SERVERS")
	if !set {
		addresses = local.UsualServers()
	}
	return local.Discover(ctx, addresses)
}
