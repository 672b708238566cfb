package catalog

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestEveryLineIsAModelThatCanBeFound(t *testing.T) {
	_, models, _ := strings.Cut(list, "\n")
	edition := parseLine[Edition](list)
	if _, err := time.Parse(time.DateOnly, edition.Date); err != nil || !strings.HasPrefix(edition.Source, "LiteLLM ") {
		t.Errorf("%+v", edition)
	}
	for line := range strings.Lines(models) {
		model := parseLine[Model](line)
		found, ok := Find(model.Provider, model.ID)
		if !ok || found.Provider != model.Provider || !slices.Contains(Providers, model.Provider) || found.Window < 1000 || found.LongPrices != nil && found.LongAbove == 0 {
			t.Errorf("%s gives %+v", line, found)
		}
	}
}

func TestAGatewaysNameFindsTheMakersModel(t *testing.T) {
	for name, want := range map[string]string{"anthropic/Claude-Sonnet-5.5": "anthropic", "models/gemini-3.8-flash": "gemini", "gpt-6.2-sol": "openai", "gpt-6.2": "", "": ""} {
		if found, _ := Find("litellm", name); found.Provider != want {
			t.Errorf("%q gives %+v", name, found)
		}
	}
}
