// Package provider turns the user's providers into models.
// It knows the presets, queries endpoints about their models, and applies the user's overrides.
package provider

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fit"
)

// The presets that code refers to.
const (
	OpenAI          = "openai"
	azure           = "azure"
	anthropicPreset = "anthropic"
	openRouter      = "openrouter"
	liteLLM         = "litellm"
	ollama          = "ollama"
	lmStudio        = "lmstudio"
	vLLM            = "vllm"
	llamaCpp        = "llamacpp"
)

type preset struct {
	setting.Preset
	api    setting.API
	quirks fit.Quirks
	// headers go with each request, unless they come out empty.
	headers map[string]string
	// enlarge says how to get a larger context window. It is set only for servers that run models themselves.
	enlarge string
}

func hosted(id, name, baseURL, keyVariable string) setting.Preset {
	return setting.Preset{ID: id, Name: name, BaseURL: baseURL, KeyVariable: keyVariable}
}

func local(id, name, port string) setting.Preset {
	return setting.Preset{ID: id, Name: name, BaseURL: "http://localhost:" + port + "/v1"}
}

var presets = []preset{
	{Preset: hosted(OpenAI, "OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY"), api: setting.ResponsesAPI},
	{Preset: hosted(azure, "Azure OpenAI", "https://RESOURCE.openai.azure.com/openai/v1", "AZURE_OPENAI_API_KEY"), api: setting.ResponsesAPI},
	{Preset: hosted(anthropicPreset, "Anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"), api: setting.MessagesAPI,
		headers: map[string]string{"Anthropic-Workspace-Id": "${env:ANTHROPIC_WORKSPACE_ID}"}},
	{Preset: hosted("gemini", "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"), quirks: fit.Quirks{Signatures: true, PlainSchemas: true}},
	{Preset: hosted(openRouter, "OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"), quirks: fit.Quirks{CacheMarks: true}},
	{Preset: hosted("deepseek", "DeepSeek", "https://api.deepseek.com", "DEEPSEEK_API_KEY"), quirks: fit.Quirks{Reasoning: true}},
	{Preset: local(liteLLM, "LiteLLM", "4000"), quirks: fit.Quirks{CacheMarks: true}},
	{Preset: local(ollama, "Ollama", "11434"), enlarge: "Start Ollama with OLLAMA_CONTEXT_LENGTH=32768 or more."},
	{Preset: local(lmStudio, "LM Studio", "1234"), enlarge: "Load the model in LM Studio with a context length of 32768 or more."},
	{Preset: local(vLLM, "vLLM", "8000"), enlarge: "Start vLLM with --max-model-len 32768 or more."},
	{Preset: local(llamaCpp, "llama.cpp", "9931"), enlarge: "Start llama-server with --ctx-size 32768 or more."},
}

// OlderLlamaCpp is where builds of llama.cpp listened before its default port changed.
const OlderLlamaCpp = "http://localhost:8080/v1"

// otherHosts are additional hosts of a preset. An entry that starts with a dot matches as a suffix.
var otherHosts = map[string][]string{
	OpenAI:   {".api.openai.com"},
	azure:    {".openai.azure.com", ".cognitiveservices.azure.com"},
	llamaCpp: {"localhost:8080"},
}

// Presets lists the providers that Bottega knows.
func Presets() []setting.Preset {
	var all []setting.Preset
	for _, p := range presets {
		p.DefaultModel = defaultModels[p.ID]
		all = append(all, p.Preset)
	}
	return all
}

// PresetNamed finds a preset by its ID. An unknown one is empty.
func PresetNamed(id string) setting.Preset { return named(id).Preset }

func named(id string) preset {
	if at := slices.IndexFunc(presets, func(p preset) bool { return p.ID == id }); at >= 0 {
		return presets[at]
	}
	return preset{}
}

// presetHosts avoids parsing every preset's address for each request.
var presetHosts = sync.OnceValue(func() (hosts []string) {
	for _, p := range presets {
		hosts = append(hosts, hostOf(p.BaseURL))
	}
	return hosts
})

// PresetAt finds the preset whose usual host and port an address has. An unknown one is empty.
func PresetAt(baseURL string) setting.Preset {
	host := strings.Replace(hostOf(baseURL), "127.0.0.1:", "localhost:", 1)
	for n, p := range presets {
		if host == presetHosts()[n] || slices.ContainsFunc(otherHosts[p.ID], func(other string) bool {
			return host == other || other[0] == '.' && strings.HasSuffix(host, other)
		}) {
			return p.Preset
		}
	}
	return setting.Preset{}
}

func presetOf(p setting.Provider) preset { return named(cmp.Or(p.Preset, PresetAt(p.BaseURL).ID)) }

func hostOf(baseURL string) string {
	parsed, err := url.Parse(baseURL)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Host)
}

// isNear reports whether a server is on this machine or its network, where it may be slow and often restarted.
func isNear(baseURL string) bool {
	host := (&url.URL{Host: hostOf(baseURL)}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsPrivate() || address.IsUnspecified()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local")
}

// replacers are the families of models that were not trained on the patch format.
var replacers = []string{
	"claude", "gemini", "gemma", "qwen", "llama", "mistral", "devstral", "codestral", "deepseek",
	"glm", "kimi", "minimax", "granite", "phi-", "phi3", "phi4", "smollm",
}

func editFormat(model string, window int) setting.EditFormat {
	if window <= llm.SmallWindow || isNamed(model, replacers...) {
		return setting.ReplaceEdits
	}
	return setting.PatchEdits
}

// isNamed looks at the model's own name, without the route or the folder before it.
func isNamed(model string, families ...string) bool {
	name := strings.ToLower(model[strings.LastIndexAny(model, `/\`)+1:])
	return slices.ContainsFunc(families, func(family string) bool { return strings.Contains(name, family) })
}
