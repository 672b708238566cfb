package provider

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/catalog"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func presetModel(t *testing.T, preset, name, listed string, override setting.Profile) (*modeltest.Server, llm.Model) {
	server := modeltest.Start(t)
	server.SetPage("/v1/models", listing(`{"id": "`+name+`"`+listed+`}`))
	return server, new(Catalog).Model(setting.Provider{BaseURL: server.URL, Preset: preset}, modeltest.Key, name, override)
}

func TestTheCatalogueComesAfterTheUserAndTheEndpoint(t *testing.T) {
	published, _ := catalog.Find(OpenAI, "gpt-6.2-sol")
	long := event.Usage{Input: published.LongAbove + 1}
	_, model := presetModel(t, OpenAI, published.ID, "", setting.Profile{})
	if got := model.Profile(t.Context()); got.Window != published.Window || *got.Cost(long) != float64(long.Input)*published.LongPrices.Input/1e6 {
		t.Errorf("%+v", got)
	}
	_, model = presetModel(t, OpenAI, published.ID, `, "context_length": 50000`, setting.Profile{Prices: &setting.Prices{}})
	if got := model.Profile(t.Context()); got.Window != 50000 || *got.Cost(long) != 0 || got.MaxOutput != published.MaxOutput {
		t.Errorf("%+v", got)
	}
	if _, model = presetModel(t, vLLM, published.ID, "", setting.Profile{}); profileOf(t, model) != "{window:128000,edits:patch}" {
		t.Errorf("a server of one's own gets %s", profileOf(t, model))
	}
}

func TestEachModelIsAskedInItsOwnTerms(t *testing.T) {
	t.Setenv("ANTHROPIC_WORKSPACE_ID", "wrkspc_1")
	budget := `, "max_tokens": 9000, "capabilities": {"thinking": {"types": {"adaptive": {"supported": false}, "enabled": {"supported": true}}}}`
	for _, c := range []struct{ preset, name, listed, effort, want string }{
		{anthropicPreset, "claude-sonnet-5-5", "", "none", `/v1/messages wrkspc_1 {"max_tokens":128000,"model":"claude-sonnet-5-5","output_config":{"effort":"low"}`},
		{anthropicPreset, "claude-haiku-4-5", "", "low", `"budget_tokens":2048`},
		{anthropicPreset, "claude-next", budget, "max", `"max_tokens":9000,"model":"claude-next","stream":true,"thinking":{"budget_tokens":4500`},
		{anthropicPreset, "claude-next", `, "max_input_tokens": 20000`, "", `"max_tokens":4000`},
		{azure, "gpt-6.2-sol", "", "minimal", `"effort":"low"`},
		{azure, "gpt-4.1", "", "", `/v1/responses  {"model":"gpt-4.1","store":false`},
	} {
		server, model := presetModel(t, c.preset, c.name, c.listed, setting.Profile{Effort: c.effort})
		_, err := model.Stream(t.Context(), llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "hi"}}}, func(llm.Delta) {})
		testkit.Must(t, err)
		sent := server.Last()
		testkit.Contains(t, sent.Path+" "+sent.Header.Get("Anthropic-Workspace-Id")+" "+sent.Body, c.want)
	}
}

func TestOllamaLoadsAModelOnlyForACall(t *testing.T) {
	var loaded atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if loaded.CompareAndSwap(false, r.URL.Path == "/api/chat"); loaded.Load() {
			fmt.Fprint(w, `{"models": [{"name": "m", "context_length": 4096}]}`)
		} else {
			fmt.Fprint(w, "{}")
		}
	}))
	defer server.Close()
	model := new(Catalog).Model(setting.Provider{BaseURL: server.URL + "/v1", Preset: ollama}, "", "m", setting.Profile{})
	if model.Profile(t.Context()); loaded.Load() {
		t.Error("a look at the profile loaded the model")
	}
	if window := model.Prepare(t.Context()).Window; window != 4096 {
		t.Error(window)
	}
}
