package setting

// PredictionFormat is how a model is asked for suggestions.
type PredictionFormat string

// The formats. The first five fill in text at the cursor, and the others rewrite the lines around it.
const (
	LlamaCppFill    PredictionFormat = "llamacpp"
	OllamaFill      PredictionFormat = "ollama"
	CompletionsFill PredictionFormat = "completions"
	CodestralFill   PredictionFormat = "codestral"
	DeepSeekFill    PredictionFormat = "deepseek"
	SweepRewrite    PredictionFormat = "sweep"
	ChatRewrite     PredictionFormat = "chat"
)

// Prediction says how the editor suggests edits.
type Prediction struct {
	Off     bool             `json:"off,omitempty" jsonschema:"Turns off Tab suggestions."`
	OffFor  []string         `json:"off_for,omitempty" jsonschema:"The kinds of file that get no suggestions: an extension such as .md, or a name such as Makefile."`
	Format  PredictionFormat `json:"format,omitempty" jsonschema:"The prompt format for the model. Without one, only repeats of your own edits are suggested."`
	BaseURL string           `json:"base_url,omitempty" jsonschema:"The model's server. Your code is sent to it as you type. It uses the key of the provider with this address."`
	Model   string           `json:"model,omitempty" jsonschema:"The model's name on that server."`
}

// PredictionSpending is what suggestions from hosted and chat models have cost in one day.
type PredictionSpending struct {
	// Day is the local date, as 2006-01-02.
	Day      string `json:"day"`
	Requests int    `json:"requests"`
	// Cost is in US dollars. It leaves out the Unpriced requests.
	Cost     float64 `json:"cost"`
	Unpriced int     `json:"unpriced"`
}
