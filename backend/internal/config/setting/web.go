package setting

// SearchService is what answers WebSearch. The zero value is the first that is set up.
type SearchService string

// The search services, in the order in which they are tried for that.
const (
	SearxngSearch SearchService = "searxng"
	BraveSearch   SearchService = "brave"
	TavilySearch  SearchService = "tavily"
	ModelSearch   SearchService = "model" // the model provider's own search
)

// WebSettings are the `web` settings.
type WebSettings struct {
	Search         SearchService `json:"search,omitempty" jsonschema:"The service for WebSearch: searxng, brave, tavily or model. By default, the first of them that is set up."`
	SearxngURL     string        `json:"searxng_url,omitempty" jsonschema:"The base URL of a SearXNG instance that allows the JSON format."`
	ImageModel     string        `json:"image_model,omitempty" jsonschema:"The model for GenerateImage, as model or model@provider. The default is gpt-image-2.6-flare."`
	BrowserPath    string        `json:"browser_path,omitempty" jsonschema:"The Chromium, Chrome or Edge that the browser subagent uses. By default it is detected."`
	BrowserVisible bool          `json:"browser_visible,omitempty" jsonschema:"Show the browser's window."`
}

// WebSetup is the web settings in force, and what follows from them.
type WebSetup struct {
	Settings WebSettings `json:"settings"`
	// SearxngOverride is the address that the environment gives, which replaces the search settings.
	SearxngOverride string   `json:"searxng_override,omitempty"`
	BraveKey        KeyPlace `json:"brave_key"`
	TavilyKey       KeyPlace `json:"tavily_key"`
	// Search names the service that would answer, and Browser the program that would start. Either may be empty.
	Search         string `json:"search,omitempty"`
	SearchProblem  string `json:"search_problem,omitempty"`
	Browser        string `json:"browser,omitempty"`
	BrowserProblem string `json:"browser_problem,omitempty"`
}

// WebChange is what the user enters on the settings page.
type WebChange struct {
	Settings WebSettings `json:"settings"`
	// A key is absent to keep the stored one, and empty to remove it.
	BraveKey  *string `json:"brave_key,omitempty"`
	TavilyKey *string `json:"tavily_key,omitempty"`
}

// ImagesAPI is the protocol that only a call for an image uses.
const ImagesAPI API = "images"
