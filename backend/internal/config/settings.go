package config

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"strings"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm/provider"
)

const defaultBaseURL = "https://api.openai.com/v1"

// The environment variables that override settings.
const (
	baseURLVariable = "OPENAI_BASE_URL"
	keyVariable     = "OPENAI_API_KEY"
	modelVariable   = "BOTTEGA_MODEL"
	apiVariable     = "BOTTEGA_API"
	windowVariable  = "BOTTEGA_CONTEXT_TOKENS"
	effortVariable  = "BOTTEGA_EFFORT"
	editsVariable   = "BOTTEGA_EDITS"
)

var variables = []string{baseURLVariable, keyVariable, modelVariable, apiVariable, windowVariable, effortVariable, editsVariable}

// storedSettings is settings.json. Its schema is generated from these tags.
type storedSettings struct {
	Schema       string             `json:"$schema" jsonschema:"The JSON Schema that editors use for this file."`
	Version      int                `json:"version" jsonschema:"The version of this file's format."`
	BaseURL      string             `json:"base_url" jsonschema:"The address of the default provider."`
	Model        string             `json:"model" jsonschema:"The agent's model, or a fallback chain, such as cheap, strong@provider."`
	ExploreModel string             `json:"explore_model" jsonschema:"The model or fallback chain for explore subagents. The agent's model is the last fallback."`
	SideModel    string             `json:"side_model" jsonschema:"The background model or fallback chain, for titles, summaries and commit messages. The agent's model is the last fallback."`
	SpendingCap  float64            `json:"spending_cap" jsonschema:"A turn pauses once it has cost this many US dollars. 0 means no limit."`
	Providers    []setting.Provider `json:"providers" jsonschema:"The endpoints that serve models. Their keys are not stored in this file."`
	Theme        setting.Theme      `json:"theme" jsonschema:"The colour theme."`
	Approve      setting.Approve    `json:"approve" jsonschema:"What runs without approval: reads and edits (ask), sandboxed commands too (auto), or everything (all)."`
	TraceWrites  *bool              `json:"trace_writes" jsonschema:"Whether the agent's commands run under a write trace on Linux, which distinguishes their changes from yours. The default is true."`

	Embedding       embeddingSettings  `json:"embedding" jsonschema:"How the index for semantic search is built."`
	LanguageServers languageSettings   `json:"language_servers" jsonschema:"Language servers to add or change, by name."`
	OnSave          setting.OnSave     `json:"on_save" jsonschema:"Language server actions to run when you save a file in the editor."`
	McpServers      mcpSettings        `json:"mcp_servers" jsonschema:"MCP servers for every folder, by name."`
	Agents          agentSettings      `json:"agents" jsonschema:"Programs that Bottega can host over the Agent Client Protocol, by name."`
	DefaultAgent    string             `json:"default_agent" jsonschema:"The hosted agent to use for new chats, instead of the model."`
	Prediction      setting.Prediction `json:"prediction" jsonschema:"Tab suggestions in the editor."`
	Web             webSettings        `json:"web" jsonschema:"Web search, images and the browser."`
}

func (s storedSettings) defaultURL() string { return tidied(cmp.Or(s.BaseURL, defaultBaseURL)) }

// tidied leaves an invalid address as it is, to be reported when it is used.
func tidied(address string) string {
	tidy, _ := TidyBaseURL(address)
	return cmp.Or(tidy, address)
}

// Settings reads the settings in force: the environment, over the file, over the defaults.
func (h *Home) Settings() setting.Settings {
	stored, document, err := h.readSettings()
	settings := setting.Settings{
		BaseURL:      tidied(cmp.Or(h.environment(baseURLVariable), stored.defaultURL())),
		Model:        cmp.Or(h.environment(modelVariable), stored.Model),
		DefaultAgent: stored.DefaultAgent,
		ExploreModel: stored.ExploreModel,
		SideModel:    stored.SideModel,
		SpendingCap:  stored.SpendingCap,
		Theme:        cmp.Or(stored.Theme, setting.SystemTheme),
		Approve:      cmp.Or(stored.Approve, setting.ApproveAuto),
		TraceWrites:  stored.traceWrites(),
		OnSave:       stored.OnSave,
		Prediction:   tidyPrediction(stored.Prediction),
		KeyFile:      string(h.keyFile()),
		File:         h.SettingsPath(),
		Faults:       problemsOf(stored, document, err),
	}
	if err != nil {
		settings.Problem = err.Error()
	}
	settings.Providers = withDefault(stored.Providers, settings.BaseURL)
	for n, p := range settings.Providers {
		getenv := h.environment
		if settings.Model != "" && provider.PresetAt(p.BaseURL).KeyVariable != "" {
			getenv = h.loginEnvironment // this is slow, so it is only done when a key is certainly needed
		}
		// A file that cannot be read is reported when the key is needed.
		_, settings.Providers[n].Key, _ = h.findKey(p.BaseURL, n == 0, getenv)
	}
	settings.Key = settings.Providers[0].Key
	for _, name := range variables {
		if h.environment(name) != "" && (name != keyVariable || settings.Key == setting.KeyEnvironment) {
			settings.Overrides = append(settings.Overrides, name)
		}
	}
	return settings
}

func (h *Home) environment(name string) string {
	if h.getenv == nil {
		return strings.TrimSpace(os.Getenv(name))
	}
	return strings.TrimSpace(h.getenv(name))
}

// loginEnvironment reads a variable of the login shell.
func (h *Home) loginEnvironment(name string) string {
	if h.Login == nil {
		return ""
	}
	return strings.TrimSpace(h.Login(name))
}

// SetTheme stores the theme.
func (h *Home) SetTheme(theme setting.Theme) error {
	return h.update(func(stored *storedSettings) map[string]any {
		stored.Theme = theme
		return map[string]any{"theme": theme}
	})
}

// SetApprove stores the window's level of approval.
func (h *Home) SetApprove(level setting.Approve) error {
	return h.update(func(stored *storedSettings) map[string]any {
		stored.Approve = level
		return map[string]any{"approve": level}
	})
}

func (s storedSettings) traceWrites() bool { return s.TraceWrites == nil || *s.TraceWrites }

// TraceWrites reads only that setting, because it is needed for each command.
func (h *Home) TraceWrites() bool {
	stored, _, _ := h.readSettings() // the last good settings are in force
	return stored.traceWrites()
}

// SetTraceWrites stores it.
func (h *Home) SetTraceWrites(on bool) error {
	return h.update(func(stored *storedSettings) map[string]any {
		stored.TraceWrites = &on
		return map[string]any{"trace_writes": on}
	})
}

// TidyBaseURL checks an endpoint's address and drops what people paste along with it.
func TidyBaseURL(address string) (string, error) {
	address, query, _ := strings.Cut(strings.TrimSpace(address), "?")
	address = strings.TrimRight(address, "/")
	for _, route := range []string{"/chat/completions", "/responses", "/messages"} {
		address = strings.TrimSuffix(address, route)
	}
	if query != "" {
		address += "?" + query
	}
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https"):
		return "", fmt.Errorf("the base URL %q is not a web address; it should look like %s", address, defaultBaseURL)
	case strings.HasPrefix(parsed.Host, "RESOURCE."):
		return "", fmt.Errorf("replace RESOURCE in the base URL %s with your resource's name", address)
	}
	return address, nil
}
