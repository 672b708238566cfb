package provider

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/anthropic"
	"bottega/backend/internal/llm/catalog"
	"bottega/backend/internal/llm/fit"
	"bottega/backend/internal/llm/openai"
	"bottega/backend/internal/llm/transport"
)

const (
	defaultWindow = 128_000
	// defaultMaxOutput is for the Messages API, which must be given a limit.
	defaultMaxOutput = 32_000
	// hostedIdleTimeout allows for a model that reasons in silence.
	hostedIdleTimeout = 5 * time.Minute
)

// Efforts are all that a profile may name, lowest first.
var Efforts = []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}

var adapters = map[setting.API]fit.Adapter{setting.ChatAPI: openai.Chat, setting.ResponsesAPI: openai.Responses, setting.MessagesAPI: anthropic.Messages}

// Endpoint is how a provider is reached.
func Endpoint(p setting.Provider, key string) openai.Endpoint {
	preset := presetOf(p)
	endpoint := openai.Endpoint{
		BaseURL: p.BaseURL, Key: key, KeyVariable: PresetAt(p.BaseURL).KeyVariable, Headers: map[string]string{},
		Anthropic: preset.api == setting.MessagesAPI || p.API == setting.MessagesAPI, IdleTimeout: time.Duration(p.IdleSeconds) * time.Second,
	}
	maps.Copy(endpoint.Headers, preset.headers)
	for name, value := range p.Headers {
		endpoint.Headers[http.CanonicalHeaderKey(name)] = value
	}
	if !isNear(p.BaseURL) {
		endpoint.IdleTimeout = cmp.Or(endpoint.IdleTimeout, hostedIdleTimeout)
	}
	return endpoint
}

// overlay fills what top leaves unknown from below.
func overlay(top, below setting.Profile) setting.Profile {
	return setting.Profile{
		Window:    cmp.Or(top.Window, below.Window),
		MaxOutput: cmp.Or(top.MaxOutput, below.MaxOutput),
		Prices:    cmp.Or(top.Prices, below.Prices),
		Vision:    cmp.Or(top.Vision, below.Vision),
		Effort:    cmp.Or(top.Effort, below.Effort),
		Edits:     cmp.Or(top.Edits, below.Edits),
	}
}

// model implements llm.Model.
type model struct {
	provider setting.Provider
	endpoint transport.Endpoint
	name     string
	override setting.Profile
	known    *modelFacts
}

func (m model) Name() llm.Name { return llm.Name{Provider: m.provider.Name, Model: m.name} }

func (m model) Profile(ctx context.Context) llm.Profile {
	found := m.findings(ctx)
	return m.profile(found, m.published(found))
}

func (m model) Prepare(ctx context.Context) llm.Profile {
	if found := m.findings(ctx); found.Unloaded && found.Preset == ollama && m.override.Window == 0 {
		loadOllamaModel(ctx, m.endpoint, m.name)
	}
	return m.Profile(ctx)
}

// published is the catalogue's entry, or empty. A server that runs the model itself has limits of its own, and no prices.
func (m model) published(found findings) catalog.Model {
	preset := presetOf(m.provider)
	if preset.enlarge != "" || named(found.Preset).enlarge != "" {
		return catalog.Model{}
	}
	published, _ := catalog.Find(preset.ID, cmp.Or(found.Upstream, m.name))
	if published.Provider != preset.ID {
		published.Retires = "" // each provider has a schedule of its own
	}
	return published
}

func (m model) profile(found findings, published catalog.Model) llm.Profile {
	below := setting.Profile{Window: cmp.Or(published.Window, defaultWindow), MaxOutput: published.MaxOutput, Prices: published.Prices}
	profile := llm.Profile{Profile: overlay(overlay(m.override, found.Profile), below), Retires: cmp.Or(found.Retires, published.Retires)}
	if published.Vision { // the list omits unknown values, so only a refusal marks a model as lacking vision
		profile.Vision = cmp.Or(profile.Vision, new(true))
	}
	if profile.Prices == published.Prices {
		profile.LongPrices, profile.LongAbove = published.LongPrices, published.LongAbove
	}
	if stated := m.known.learnedQuirks.Window(); stated > 0 && found.Window == 0 {
		profile.Window = min(profile.Window, stated)
	}
	profile.Edits = cmp.Or(profile.Edits, editFormat(cmp.Or(found.Upstream, m.name), profile.Window))
	if m.api() == setting.ResponsesAPI && (published.ID == "" || len(published.Efforts) > 0) {
		profile.Effort = cmp.Or(profile.Effort, openai.DefaultEffort)
	}
	if m.api() != setting.ChatAPI { // the list has the whole range only for OpenAI's and Anthropic's models
		profile.Effort = nearestEffort(profile.Effort, published.Efforts)
	}
	profile.Enlarge = cmp.Or(named(found.Preset).enlarge, "Choose a model with a larger context window.")
	if m.override.Window > 0 {
		profile.Enlarge = "Increase the context window in the model's profile or in BOTTEGA_CONTEXT_TOKENS, if the model allows."
	}
	return profile
}

// nearestEffort is the lowest that a model takes and that is not below the wanted one, or else its highest.
func nearestEffort(wanted string, taken []string) string {
	if wanted == "" || len(taken) == 0 {
		return wanted
	}
	for _, effort := range taken {
		if slices.Index(Efforts, effort) >= slices.Index(Efforts, wanted) {
			return effort
		}
	}
	return taken[len(taken)-1]
}

func (m model) Stream(ctx context.Context, request llm.Request, onDelta func(llm.Delta)) (llm.Message, error) {
	found := m.findings(ctx)
	published := m.published(found)
	profile := m.profile(found, published)
	options := fit.Options{Name: m.name, Effort: profile.Effort, MaxOutput: m.override.MaxOutput, Quirks: m.quirks(found)}
	switch {
	case found.Thinking != "":
		options.Thinking = found.Thinking
	case published.ID != "" && len(published.Efforts) == 0 && profile.Effort == "":
		options.Thinking = fit.NoThinking
	case published.Provider == anthropicPreset && !published.Adaptive:
		options.Thinking = fit.BudgetThinking
	}
	if m.api() == setting.MessagesAPI {
		// Some servers reject an output limit that does not fit in the context window. Compaction keeps a fifth of it free.
		if options.MaxOutput = cmp.Or(profile.MaxOutput, defaultMaxOutput); request.Tokens()*3/2+options.MaxOutput > profile.Window {
			options.MaxOutput = min(options.MaxOutput, profile.Window/5, defaultMaxOutput)
		}
	}
	blind := profile.Vision != nil && !*profile.Vision
	return fit.Model{Endpoint: m.endpoint, Options: options, API: m.api(), Adapters: adapters, Blind: blind, LearnedQuirks: &m.known.learnedQuirks}.Stream(ctx, request, onDelta)
}

// quirks are the provider's, and those of the model's family wherever it is served.
func (m model) quirks(found findings) fit.Quirks {
	quirks, name := presetOf(m.provider).quirks, cmp.Or(found.Upstream, m.name)
	quirks.CacheMarks = (quirks.CacheMarks || named(found.Preset).quirks.CacheMarks) && isNamed(name, "claude")
	quirks.PlainSchemas = quirks.PlainSchemas || isNamed(name, "gemini")
	quirks.ShortIDs = isNamed(name, "stral", "xtral")
	quirks.Alternate = quirks.ShortIDs
	return quirks
}

func (m model) api() setting.API {
	return cmp.Or(m.known.learnedQuirks.API(), m.provider.API, presetOf(m.provider).api, setting.ChatAPI)
}

func (m model) findings(ctx context.Context) findings {
	return m.known.findings(ctx, func() (findings, bool) { return discover(ctx, m.endpoint, m.name, presetOf(m.provider).ID) })
}
