package checkout

import (
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/editor"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/transport"
)

func (h *host) newPredictions(open *editor.Open) *editor.Predictions {
	return editor.NewPredictions(editor.PredictionOptions{
		Open: open, Settings: h.project.Home.Config.Prediction, Paths: h.list.Paths, Sendable: h.sendable,
		Servers: h.languages.servers, Models: predictionModels{h.project},
	})
}

// sendable also excludes files outside the folder, because the user has not asked to send them.
func (p *parts) sendable(path string) bool {
	abs, err := p.showable(path)
	_, inside := p.files.Rel(abs)
	return err == nil && inside
}

type predictionModels struct{ *Project }

func (p predictionModels) PredictionModel(settings setting.Prediction) (llm.Model, transport.Endpoint, error) {
	return p.Home.PredictionModel(settings, p.Keys)
}

func (p predictionModels) AddPredictionSpending(spent setting.PredictionSpending) error {
	return p.Home.Config.AddPredictionSpending(spent)
}
