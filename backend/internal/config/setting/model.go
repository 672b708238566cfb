package setting

// API is the protocol in which a provider is called.
type API string

// The protocols.
const (
	ChatAPI      API = "chat"
	ResponsesAPI API = "responses"
	MessagesAPI  API = "messages"
)

// EditFormat selects the tools with which a model changes files.
type EditFormat string

// The edit formats.
const (
	PatchEdits   EditFormat = "patch"   // ApplyPatch
	ReplaceEdits EditFormat = "replace" // StrReplace and Write
)

// Preset is a provider that Bottega knows.
type Preset struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	BaseURL string `json:"base_url"`
	// KeyVariable is the environment variable in which a hosted provider's key is usually kept.
	KeyVariable string `json:"key_variable,omitempty"`
	// DefaultModel is a good first choice for coding there, if the provider has the same models for everyone.
	DefaultModel string `json:"default_model,omitempty"`
}

// Provider is an endpoint that serves models. A chain names its models as model@name.
type Provider struct {
	Name        string             `json:"name" jsonschema:"The provider's name, as in model@provider. It cannot contain a space, comma or @."`
	BaseURL     string             `json:"base_url" jsonschema:"The endpoint's address. No two providers may share one."`
	Preset      string             `json:"preset,omitempty" jsonschema:"The provider preset to use, if it cannot be detected from the base URL."`
	API         API                `json:"api,omitempty" jsonschema:"The API that the provider uses."`
	IdleSeconds int                `json:"idle_seconds,omitempty" jsonschema:"Seconds to wait for data from the server before a request times out."`
	Headers     map[string]string  `json:"headers,omitempty" jsonschema:"HTTP headers for every request. ${env:NAME} in a value is replaced with that variable."`
	Profiles    map[string]Profile `json:"profiles,omitempty" jsonschema:"Settings for each model, which override what the endpoint reports."`
	// Key says where its key is. It is worked out, and never stored.
	Key KeyPlace `json:"key,omitempty"`
}

// ProviderChange is a provider as the user has entered it.
type ProviderChange struct {
	Provider Provider `json:"provider"`
	// Key is absent to keep the stored one, and empty to use none.
	Key *string `json:"key,omitempty"`
}

// Profile is what is known of a model. An absent field is unknown.
type Profile struct {
	Window    int        `json:"window,omitempty" jsonschema:"The context window: the maximum number of tokens in a request and its reply."`
	MaxOutput int        `json:"max_output,omitempty" jsonschema:"The maximum number of tokens in a reply."`
	Prices    *Prices    `json:"prices,omitempty" jsonschema:"US dollars per million tokens. Cache prices default to the input price."`
	Vision    *bool      `json:"vision,omitempty" jsonschema:"Whether the model supports images."`
	Effort    string     `json:"effort,omitempty" jsonschema:"The reasoning effort."`
	Edits     EditFormat `json:"edits,omitempty" jsonschema:"The tools that the model uses to edit files."`
}

// Prices are in US dollars for a million tokens. An absent cache price is that of input.
type Prices struct {
	Input      float64  `json:"input"`
	Output     float64  `json:"output"`
	CacheRead  *float64 `json:"cache_read,omitempty"`
	CacheWrite *float64 `json:"cache_write,omitempty"`
}

// ModelFacts describe one model of a chain.
type ModelFacts struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
	// Profile is what is in force: the user's overrides, over what the endpoint reports, over the catalogue, over the defaults.
	Profile Profile `json:"profile"`
	// Warning says why the agent would not work well with it.
	Warning string `json:"warning,omitempty"`
}

// Routing says which models do what. A chain is a list of models, cheapest first, with commas between them.
type Routing struct {
	Model        string `json:"model"`
	ExploreModel string `json:"explore_model"`
	SideModel    string `json:"side_model"`
	// SpendingCap pauses a turn that has cost this many US dollars; 0 is no cap.
	SpendingCap float64 `json:"spending_cap"`
}
