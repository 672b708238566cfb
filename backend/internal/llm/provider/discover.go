package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm/fit"
	"bottega/backend/internal/llm/transport"
)

const discoveryTimeout = 3 * time.Second

// findings are what an endpoint reports about a model.
type findings struct {
	setting.Profile
	// Preset is the kind of server, where its answers show it.
	Preset string `json:"preset,omitempty"`
	// Upstream is the model behind a gateway's alias.
	Upstream string       `json:"upstream,omitempty"`
	Thinking fit.Thinking `json:"thinking,omitempty"`
	Retires  string       `json:"retires,omitempty"`
	// Unloaded is set when the context window is unknown until the model is loaded.
	Unloaded bool `json:"unloaded,omitempty"`
}

// listed is an entry of /models, with the members that servers add.
type listed struct {
	ID             string
	OwnedBy        string `json:"owned_by"`
	ContextLength  int    `json:"context_length"`   // OpenRouter
	ContextWindow  int    `json:"context_window"`   // Groq
	MaxModelLen    int    `json:"max_model_len"`    // vLLM
	MaxInputTokens int    `json:"max_input_tokens"` // Anthropic
	Architecture   struct {
		InputModalities []string `json:"input_modalities"`
	}
	Pricing map[string]any
	// These are Anthropic's too.
	MaxTokens    int    `json:"max_tokens"`
	RetiresAt    string `json:"retires_at"`
	Capabilities struct {
		Images   capability `json:"image_input"`
		Thinking struct {
			Types struct{ Adaptive, Enabled capability }
		}
	}
}

type capability struct{ Supported *bool }

// owners identify the kind of server from the owner that it reports for a model.
var owners = map[string]string{"llamacpp": llamaCpp, "library": ollama, "organization_owner": lmStudio, "vllm": vLLM, "openai": liteLLM}

// modelQuery asks one endpoint about one model.
type modelQuery struct {
	ctx      context.Context
	endpoint transport.Endpoint
	model    string
	findings
}

// discover reports false when the endpoint did not answer.
func discover(ctx context.Context, endpoint transport.Endpoint, model, preset string) (findings, bool) {
	ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()
	q := modelQuery{ctx: ctx, endpoint: endpoint, model: model}
	var list struct{ Data []json.RawMessage }
	if endpoint.Fetch(ctx, endpoint.Base()+"/models", nil, &list) != nil {
		return findings{}, false
	}
	entry := findListed(list.Data, model)
	q.readListed(entry)
	if !isHosted(preset) {
		preset = cmp.Or(owners[entry.OwnedBy], preset)
	}
	switch preset {
	case llamaCpp:
		q.askLlamaCpp()
	case ollama:
		q.askOllama()
	case lmStudio:
		q.askLMStudio()
	case liteLLM:
		q.askLiteLLM()
	case vLLM:
		q.Preset = vLLM
	}
	return q.findings, ctx.Err() == nil
}

func isHosted(preset string) bool { return named(preset).KeyVariable != "" }

// findListed falls back on the first entry's owner, since some servers answer to any name.
func findListed(entries []json.RawMessage, model string) (fallback listed) {
	for _, data := range entries {
		var entry listed
		_ = json.Unmarshal(data, &entry) // a member of an odd type is left empty
		if entry.ID == model {
			return entry
		}
		fallback.OwnedBy = cmp.Or(fallback.OwnedBy, entry.OwnedBy)
	}
	return fallback
}

func (q *modelQuery) readListed(entry listed) {
	q.Window = max(cmp.Or(entry.ContextLength, entry.ContextWindow, entry.MaxModelLen, entry.MaxInputTokens), 0)
	q.MaxOutput, q.Vision = max(entry.MaxTokens, 0), entry.Capabilities.Images.Supported
	q.Retires, _, _ = strings.Cut(entry.RetiresAt, "T")
	switch types := entry.Capabilities.Thinking.Types; {
	case types.Adaptive.Supported == nil:
	case *types.Adaptive.Supported:
		q.Thinking = fit.AdaptiveThinking
	case types.Enabled.Supported != nil && *types.Enabled.Supported:
		q.Thinking = fit.BudgetThinking
	default:
		q.Thinking = fit.NoThinking
	}
	if modalities := entry.Architecture.InputModalities; len(modalities) > 0 {
		q.Vision, q.Preset = new(slices.Contains(modalities, "image")), openRouter
	}
	q.Prices = pricesIn(entry.Pricing, "prompt", "completion", "input_cache_read", "input_cache_write")
}

// pricesIn reads prices for one token, as numbers or as text. A negative one means that it varies.
func pricesIn(members map[string]any, input, output, cacheRead, cacheWrite string) *setting.Prices {
	price := func(name string) *float64 {
		value, ok := members[name].(float64)
		if text, isText := members[name].(string); isText {
			ok = json.Unmarshal([]byte(text), &value) == nil
		}
		if !ok || value < 0 {
			return nil
		}
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value*1e6, 'g', 10, 64), 64)
		return &rounded
	}
	if price(input) == nil || price(output) == nil {
		return nil
	}
	return &setting.Prices{Input: *price(input), Output: *price(output), CacheRead: price(cacheRead), CacheWrite: price(cacheWrite)}
}

// ask reads a path beside the server's /v1, and takes an answer as proof of its kind.
func (q *modelQuery) ask(preset, path string, body []byte, into any) {
	if q.endpoint.Fetch(q.ctx, strings.TrimSuffix(q.endpoint.Base(), "/v1")+path, body, into) == nil {
		q.Preset = preset
	}
}

func (q *modelQuery) askLlamaCpp() {
	var props struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Modalities struct{ Vision *bool }
	}
	q.ask(llamaCpp, "/props", nil, &props)
	q.Window, q.Vision = props.Settings.Context, props.Modalities.Vision
}

func (q *modelQuery) askOllama() {
	var shown struct {
		Parameters   string
		Capabilities []string
	}
	name, _ := json.Marshal(map[string]string{"model": q.model}) // strings always encode
	if q.ask(ollama, "/api/show", name, &shown); len(shown.Capabilities) > 0 {
		q.Vision = new(slices.Contains(shown.Capabilities, "vision"))
	}
	parameters := strings.Fields(shown.Parameters)
	if at := slices.Index(parameters, "num_ctx"); at >= 0 && at+1 < len(parameters) {
		q.Window, _ = strconv.Atoi(parameters[at+1])
	}
	var running struct {
		Models []struct {
			Name          string
			ContextLength int `json:"context_length"`
		}
	}
	q.ask(ollama, "/api/ps", nil, &running)
	for _, model := range running.Models {
		if model.Name == q.model || model.Name == q.model+":latest" {
			q.Window = cmp.Or(model.ContextLength, q.Window)
		}
	}
	q.Unloaded = q.Preset == ollama && q.Window == 0
}

// loadOllamaModel sends a chat with no messages. If that fails, so will the real request, which then says why.
func loadOllamaModel(ctx context.Context, endpoint transport.Endpoint, model string) {
	q := modelQuery{ctx: ctx, endpoint: endpoint}
	q.ask(ollama, "/api/chat", fit.Quote(fit.Object{"model": model, "messages": []any{}, "stream": false}), new(any))
}

func (q *modelQuery) askLMStudio() {
	var list struct {
		Data []struct {
			ID, Type string
			Loaded   int `json:"loaded_context_length"`
		}
	}
	q.ask(lmStudio, "/api/v0/models", nil, &list)
	for _, model := range list.Data {
		if model.ID == q.model {
			q.Window, q.Vision, q.Unloaded = model.Loaded, new(model.Type == "vlm"), model.Loaded == 0
		}
	}
}

func (q *modelQuery) askLiteLLM() {
	var list struct {
		Data []struct {
			Name       string                 `json:"model_name"`
			Parameters struct{ Model string } `json:"litellm_params"`
			Info       map[string]any         `json:"model_info"`
		}
	}
	q.ask(liteLLM, "/model/info", nil, &list)
	for _, model := range list.Data {
		if model.Name != q.model {
			continue
		}
		window, _ := model.Info["max_input_tokens"].(float64)
		output, _ := model.Info["max_output_tokens"].(float64)
		q.Window, q.MaxOutput, q.Upstream = cmp.Or(int(window), q.Window), cmp.Or(int(output), q.MaxOutput), model.Parameters.Model
		if vision, ok := model.Info["supports_vision"].(bool); ok {
			q.Vision = &vision
		}
		// It gives prices of 0 for a model that it does not know.
		prices := pricesIn(model.Info, "input_cost_per_token", "output_cost_per_token", "cache_read_input_token_cost", "cache_creation_input_token_cost")
		if prices != nil && prices.Input+prices.Output > 0 {
			q.Prices = prices
		}
		return
	}
}
