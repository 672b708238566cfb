package provider

import (
	"testing"

	"bottega/backend/internal/llm/catalog"
)

func TestEachDefaultModelIsPricedAndNotDueToRetire(t *testing.T) {
	for preset, name := range defaultModels {
		if model, found := catalog.Find(preset, name); !found || model.Prices == nil || model.Retires != "" || PresetNamed(preset).ID == "" {
			t.Errorf("choose another default for %s than %s: %+v", preset, name, model)
		}
	}
}
