package catalog

import (
	"strings"
	"testing"
	"time"
)

func TestEveryLineIsAModelThatCanBeFound(t *testing.T) {
	if _, err := time.Parse(time.DateOnly, Source().Date); err != nil || !strings.HasPrefix(Source().Source, "LiteLLM ") {
		t.Errorf("%+v", Source())
	}
	lines := 1
	for _, provider := range Providers {
		for _, model := range List(provider) {
			lines++
			if found, ok := Find(provider, model.ID); !ok || found.Provider != provider || found.Window < 1000 || found.LongPrices != nil && found.LongAbove == 0 {
				t.Errorf("%s of %s gives %+v", model.ID, provider, found)
			}
		}
	}
	if lines != strings.Count(list, "\n") {
		t.Errorf("only %d lines were read", lines)
	}
}

func TestAGatewaysNameFindsTheMakersModel(t *testing.T) {
	for name, want := range map[string]string{"anthropic/Claude-Sonnet-5.5": "anthropic", "models/gemini-3.8-flash": "gemini", "gpt-6.2-sol": "openai", "gpt-6.2": "", "": ""} {
		if found, _ := Find("litellm", name); found.Provider != want {
			t.Errorf("%q gives %+v", name, found)
		}
	}
}
