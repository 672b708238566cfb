// Package setting has the values that the user sets: providers, models, approvals, search and servers.
package setting

// NoEmbeddingModel is the model name that selects keyword-only search.
const NoEmbeddingModel = "none"

// Embedding says how the search index is made.
type Embedding struct {
	// Model is a name on Hugging Face, a folder, or a name at BaseURL. "" is the default.
	Model   string `json:"model"`
	BaseURL string `json:"base_url"`
	Off     bool   `json:"off"`
	// Overridden is set when the environment names the model.
	Overridden bool `json:"overridden,omitempty"`
}
