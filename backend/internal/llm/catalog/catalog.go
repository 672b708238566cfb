// Package catalog tells what is published of hosted models: their limits, prices and abilities.
// `make catalog` writes models.jsonl from LiteLLM's price list, whose licence is in NOTICE.
package catalog

import (
	"bottega/backend/internal/config/setting"

	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"sync"
)

// for the list

// list has a line for its source, and then one for each model. Only the lines that are asked for are parsed.
//
//go:embed models.jsonl
var list string

// Providers are those whose models are listed, by the ids of their presets where they have one.
var Providers = []string{"openai", "anthropic", "gemini", "deepseek", "mistral", "xai", "azure"}

// Model is one provider's model. Each of them can call tools.
type Model struct {
	Provider string `json:"provider"`
	ID       string `json:"id"`
	// Window is the most tokens of a request, and MaxOutput of a reply.
	Window    int             `json:"window"`
	MaxOutput int             `json:"max_output,omitempty"`
	Prices    *setting.Prices `json:"prices,omitempty"`
	// LongPrices apply to a request of more than LongAbove tokens.
	LongPrices *setting.Prices `json:"long_prices,omitempty"`
	LongAbove  int             `json:"long_above,omitempty"`
	Vision     bool            `json:"vision,omitempty"`
	// Efforts are those that it takes, lowest first. A model that does not reason has none.
	Efforts []string `json:"efforts,omitempty"`
	// Adaptive is set for a Claude model that decides for itself how long to think.
	Adaptive bool `json:"adaptive,omitempty"`
	// Retires is the day on which it is withdrawn, as 2006-01-02, if one is set.
	Retires string `json:"retires,omitempty"`
}

// Edition says where the facts come from, and when they were taken.
type Edition struct {
	Source string `json:"source"`
	Date   string `json:"date"`
}

func parseLine[T any](text string) (value T) {
	line, _, _ := strings.Cut(text, "\n")
	_ = json.Unmarshal([]byte(line), &value) // a test reads every line
	return value
}

func lineStart(provider string) string { return `{"provider":"` + provider + `","id":"` }

// index gives each line by its start, which names the provider and the id.
var index = sync.OnceValue(func() map[string]string {
	lines := map[string]string{}
	for line := range strings.Lines(list) {
		start, _, _ := strings.Cut(line, `","window"`)
		lines[start] = line
	}
	return lines
})

// Find looks a model up at a provider, and else at its maker: gateways serve "anthropic/claude-sonnet-5.5" and the like.
func Find(provider, name string) (Model, bool) {
	name = strings.ToLower(name[strings.LastIndexByte(name, '/')+1:])
	if strings.HasPrefix(name, "claude") {
		name = strings.ReplaceAll(name, ".", "-")
	}
	for _, provider := range slices.Concat([]string{provider}, Providers) {
		if line, listed := index()[lineStart(provider)+name]; listed {
			return parseLine[Model](line), true
		}
	}
	return Model{}, false
}
