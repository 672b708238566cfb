package provider

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/internal/modeltest"
)

type pages map[string]string

func listing(entry string) string { return `{"data": [{"id": "other"}, ` + entry + `]}` }

func serve(t *testing.T, served pages, name string, override setting.Profile) (*modeltest.Server, llm.Model) {
	server := modeltest.Start(t)
	for path, body := range served {
		server.SetPage(path, body)
	}
	return server, new(Catalog).Model(setting.Provider{BaseURL: server.URL}, modeltest.Key, name, override)
}

func profileOf(t *testing.T, model llm.Model) string {
	data, _ := json.Marshal(model.Profile(t.Context()).Profile)
	return strings.ReplaceAll(string(data), `"`, "")
}

var liteLLMPages = pages{
	"/v1/models": listing(`{"id": "m", "owned_by": "openai"}`),
	"/model/info": `{"data": [{"model_name": "m", "litellm_params": {"model": "anthropic/claude-x"},
		"model_info": {"max_input_tokens": 200000, "input_cost_per_token": 3e-6, "output_cost_per_token": 1.5e-5, "cache_read_input_token_cost": null}}]}`,
}

func TestProfilesComeFromTheEndpoint(t *testing.T) {
	for want, served := range map[string]pages{
		"{window:128000,edits:patch}": {"/v1/models": "<html>"},
		"{window:32768,edits:patch}":  {"/v1/models": listing(`{"id": "m", "owned_by": "vllm", "max_model_len": 32768, "pricing": 3}`)},
		"{window:64000,prices:{input:0.15,output:0.6,cache_read:0.075},vision:true,edits:patch}": {"/v1/models": listing(
			`{"id": "m", "context_length": 64000, "architecture": {"input_modalities": ["text", "image"]},
			"pricing": {"prompt": "0.00000015", "completion": "0.0000006", "input_cache_read": "0.000000075"}}`)},
		"{window:50000,edits:patch}": {"/v1/models": listing(`{"id": "m", "context_length": 50000, "pricing": {"prompt": "-1", "completion": "-1"}}`)},
		"{window:8192,vision:false,edits:replace}": {
			"/v1/models": listing(`{"id": "any.gguf", "owned_by": "llamacpp", "meta": {"n_ctx_train": 262144}}`),
			"/props":     `{"default_generation_settings": {"n_ctx": 8192}, "modalities": {"vision": false}}`,
		},
		"{window:20000,vision:true,edits:patch}": {
			"/v1/models":     listing(`{"id": "m", "owned_by": "organization_owner"}`),
			"/api/v0/models": listing(`{"id": "m", "type": "vlm", "max_context_length": 131072, "loaded_context_length": 20000}`),
		},
		"{window:200000,prices:{input:3,output:15},edits:replace}": liteLLMPages,
	} {
		if _, model := serve(t, served, "m", setting.Profile{}); profileOf(t, model) != want {
			t.Errorf("got %s, want %s", profileOf(t, model), want)
		}
	}
}

func TestOllamaIsAskedAgainUntilTheModelHasLoaded(t *testing.T) {
	server, model := serve(t, pages{
		"/v1/models": listing(`{"id": "m:latest", "owned_by": "library"}`),
		"/api/show":  `{"capabilities": ["completion", "tools"]}`,
		"/api/ps":    `{"models": []}`,
	}, "m", setting.Profile{})
	before := model.Profile(t.Context())
	server.SetPage("/api/ps", `{"models": [{"name": "m:latest", "context_length": 4096}]}`)
	if after := model.Profile(t.Context()); before.Window != defaultWindow || after.Window != 4096 || !strings.Contains(after.Enlarge, "OLLAMA_CONTEXT_LENGTH") {
		t.Errorf("%+v, then %+v", before, after)
	}
}

func TestOverridesComeFirst(t *testing.T) {
	_, model := serve(t, liteLLMPages, "m", setting.Profile{Window: 9000, Edits: setting.PatchEdits, Effort: "low"})
	if got := profileOf(t, model); got != "{window:9000,prices:{input:3,output:15},effort:low,edits:patch}" {
		t.Error(got)
	}
}

func TestOnlyClaudeBehindAGatewayGetsCacheMarks(t *testing.T) {
	request := llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "hi"}}, Tools: []llm.ToolSpec{{Name: "T", Parameters: []byte("{}")}}}
	for _, c := range []struct {
		served pages
		name   string
		marked bool
	}{{liteLLMPages, "m", true}, {liteLLMPages, "other", false}, {nil, "claude-x", false}} {
		server, model := serve(t, c.served, c.name, setting.Profile{})
		if _, err := model.Stream(t.Context(), request, func(llm.Delta) {}); err != nil || strings.Contains(server.Last().Body, "cache_control") != c.marked {
			t.Errorf("%s: %v, %s", c.name, err, server.Last().Body)
		}
	}
}

func TestAHostsModelListIsCachedBetweenRuns(t *testing.T) {
	file, asked := filepath.Join(t.TempDir(), "a", "b.json"), 0
	for range 2 {
		known := modelFacts{lifetime: time.Hour, file: file}
		found := known.findings(t.Context(), func() (findings, bool) {
			asked++
			return findings{Profile: setting.Profile{Window: 777}}, true
		})
		if found.Window != 777 || asked != 1 {
			t.Errorf("%+v after asking %d times", found, asked)
		}
	}
}

func TestAnAddressDeterminesItsPresetAndAPI(t *testing.T) {
	for address, want := range map[string]string{
		"https://api.openai.com/v1":                "openai responses",
		"https://api.openai.com.example.test/v1":   " chat",
		"https://shop.openai.azure.com/openai/v1":  "azure responses",
		"https://eu.api.openai.com/v1":             "openai responses",
		"https://api.anthropic.com/v1":             "anthropic messages",
		"http://localhost:8080/v1":                 "llamacpp chat",
		"http://localhost:9931/v1":                 "llamacpp chat",
		"https://example.test/api.anthropic.com/x": " chat",
		"http://127.0.0.1:11434/v1":                "ollama chat",
	} {
		if got := PresetAt(address).ID + " " + string(model{provider: setting.Provider{BaseURL: address}, known: &modelFacts{}}.api()); got != want {
			t.Errorf("%s: %q", address, got)
		}
	}
}
