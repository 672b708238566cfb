package home

import (
	"time"

	"bottega/backend/internal/config"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/provider"
	"bottega/backend/internal/llm/transport"
)

// PredictionModel makes the model that suggests edits, and notes its key.
func (h *Home) PredictionModel(settings setting.Prediction, keys *Keys) (llm.Model, transport.Endpoint, error) {
	r := h.roster()
	server := config.ProviderAt(r.Settings, settings.BaseURL)
	key, err := r.key(server)
	if key != "" {
		keys.Note(key)
	}
	return h.catalog.Model(server, key, settings.Model, setting.Profile{}), transport.Endpoint(provider.Endpoint(server, key)), err
}

// SetPrediction stores how edits are suggested. Without a key, the server keeps the one that it has.
func (p *Preferences) SetPrediction(settings setting.Prediction, key *string) error {
	return p.home.Config.SetPrediction(settings, key)
}

// PredictionSpending is what suggestions have cost today, in every window.
func (p *Preferences) PredictionSpending() setting.PredictionSpending {
	return p.home.Config.PredictionSpending(time.Now().Format(time.DateOnly))
}
