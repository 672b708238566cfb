package project

import (
	"cmp"
	"io"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/config"
)

// Calls is the service for choosing a chat's models and inspecting its model calls.
type Calls struct{ project *Project }

// SetChatModel sets a chat's first model from its next turn on, with the agent's chain as fallbacks.
// The choice may name a hosted agent instead.
func (c *Calls) SetChatModel(chat string, choice event.ModelChoice) error {
	if choice.Agent != "" {
		if err := c.project.Shared.Home.CheckAgent(choice.Agent); err != nil {
			return err
		}
	}
	if _, err := config.WithChoice(c.project.Shared.Home.Config.Settings(), choice); err != nil {
		return err
	}
	return c.project.Shared.Store.SetModelChoice(chat, choice)
}

// ChatModels tells which models a chat's next turn will ask. It calls no provider.
func (c *Calls) ChatModels(chat string) (models event.ChatModels, err error) {
	if models.Choice, err = c.project.modelChoice(chat); err != nil {
		return models, err
	}
	settings := c.project.Shared.Home.Config.Settings()
	chain, lost := config.WithChoice(settings, models.Choice)
	if lost != nil { // show the unavailable model, so that the user can see what to replace
		models.Chain = []event.ModelChoice{{Provider: models.Choice.Provider, Model: models.Choice.Model}}
	}
	for _, link := range config.Links(settings, cmp.Or(chain, settings.Model)) {
		if entry := (event.ModelChoice{Provider: link.Provider.Name, Model: link.Model}); !slices.Contains(models.Chain, entry) {
			models.Chain = append(models.Chain, entry)
		}
	}
	if c.project.isCandidate(chat) {
		models.Chain = models.Chain[:min(1, len(models.Chain))]
	}
	for _, p := range config.ProvidersInUse(settings) {
		models.Providers = append(models.Providers, p.Name)
	}
	if models.Choice.Agent != "" {
		models.Chain = nil
		models.Hosted, err = c.project.describeAgent(models.Choice.Agent)
	}
	return models, err
}

// ModelCalls lists a chat's model calls, oldest first, without their requests and responses.
func (c *Calls) ModelCalls(chat string) ([]event.ModelCall, error) {
	return c.project.Shared.Store.Calls(chat)
}

// ModelCall returns the full details of one call.
func (c *Calls) ModelCall(chat string, id int) (event.ModelCall, error) {
	return c.project.tracer().Call(chat, id)
}

// ExportTrace writes all of a chat's calls as a JSON array.
func (c *Calls) ExportTrace(chat string, out io.Writer) error {
	return c.project.tracer().Export(chat, out)
}

// Spending is what a chat has used.
func (c *Calls) Spending(chat string) (event.Spending, error) {
	return c.project.tracer().Spending(chat)
}

// modelChoice returns a chat's chosen model.
// In an unattended run BOTTEGA_MODEL overrides it, except for hosted agents and comparison candidates.
func (p *Project) modelChoice(chat string) (event.ModelChoice, error) {
	choice, err := p.Shared.Store.ModelChoice(chat)
	if err != nil || choice.Agent != "" {
		return choice, err
	} else if !p.Shared.Bus.Attended() && p.Shared.Home.Config.ModelIsOverridden() && !p.isCandidate(chat) {
		return event.ModelChoice{}, nil
	}
	return p.withDefaultAgent(chat, choice)
}
