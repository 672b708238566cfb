package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"bottega/backend/internal/config/jsonfile"
	"bottega/backend/internal/config/setting"
)

var predictionFormats = []setting.PredictionFormat{
	setting.LlamaCppFill, setting.OllamaFill, setting.CompletionsFill, setting.CodestralFill, setting.DeepSeekFill, setting.SweepRewrite, setting.ChatRewrite,
}

func checkPrediction(p setting.Prediction) error {
	if p.Format == "" {
		return nil
	}
	if p.BaseURL == "" || p.Model == "" {
		return errors.New("prediction: a format needs a base_url and a model")
	}
	_, err := TidyBaseURL(p.BaseURL)
	if err = cmp.Or(oneOf("format", p.Format, predictionFormats...), err); err != nil {
		return fmt.Errorf("prediction: %w", err)
	}
	return nil
}

func tidyPrediction(p setting.Prediction) setting.Prediction {
	p.BaseURL, p.Model = tidied(p.BaseURL), strings.TrimSpace(p.Model)
	return p
}

// Prediction reads only the prediction setting, because it is needed for each suggestion.
func (h *Home) Prediction() setting.Prediction {
	stored, _, _ := h.readSettings() // the last good settings are in force
	return tidyPrediction(stored.Prediction)
}

// SetPrediction stores it, with the key for its server if one is given.
func (h *Home) SetPrediction(p setting.Prediction, key *string) error {
	p = tidyPrediction(p)
	if err := h.update(func(stored *storedSettings) map[string]any {
		stored.Prediction = p
		return map[string]any{"prediction": p}
	}); err != nil || p.Format == "" {
		return err
	}
	return h.setKey(p.BaseURL, key)
}

func (h *Home) spendingFile() jsonfile.File {
	return jsonfile.File(filepath.Join(h.dataDir, "prediction.json"))
}

// PredictionSpending is what all windows have spent on a day. Only the latest day is kept.
func (h *Home) PredictionSpending(day string) setting.PredictionSpending {
	var spent setting.PredictionSpending
	if h.spendingFile().Read(&spent) != nil || spent.Day != day { // the next addition sets a damaged file aside
		return setting.PredictionSpending{Day: day}
	}
	return spent
}

// AddPredictionSpending adds to a day's total.
func (h *Home) AddPredictionSpending(more setting.PredictionSpending) error {
	var spent setting.PredictionSpending
	return h.spendingFile().Renew(&spent, func() map[string]any {
		if spent.Day != more.Day {
			spent = setting.PredictionSpending{}
		}
		return map[string]any{"day": more.Day, "requests": spent.Requests + more.Requests, "cost": spent.Cost + more.Cost, "unpriced": spent.Unpriced + more.Unpriced}
	})
}
