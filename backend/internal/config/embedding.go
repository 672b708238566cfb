package config

import (
	"errors"
	"fmt"
	"strings"

	"bottega/backend/internal/config/setting"
)

const embeddingVariable = "BOTTEGA_EMBEDDING_MODEL"

type embeddingSettings struct {
	Model   string `json:"model,omitempty" jsonschema:"The model for semantic search: a Hugging Face model name, a folder, a model at base_url, or none to search by keywords only."`
	BaseURL string `json:"base_url,omitempty" jsonschema:"An OpenAI-compatible endpoint that computes the embeddings. Your code is sent to it. It uses the key of the provider with this address."`
	Off     bool   `json:"off,omitempty" jsonschema:"Turns off indexing and semantic search."`
}

func (s embeddingSettings) check() error {
	if s.BaseURL == "" {
		return nil
	}
	if _, err := TidyBaseURL(s.BaseURL); err != nil {
		return fmt.Errorf("embedding: base_url: %w", err)
	}
	if s.Model == "" {
		return errors.New("embedding: base_url needs the name of a model that the endpoint serves")
	}
	return nil
}

// Embedding reads how the search index is made: the environment, over the file.
func (h *Home) Embedding() (setting.Embedding, error) {
	stored, err := h.storedSettings()
	s := stored.Embedding
	if model := h.environment(embeddingVariable); model != "" {
		return setting.Embedding{Model: model, Off: s.Off, Overridden: true}, err
	}
	return setting.Embedding{Model: s.Model, BaseURL: strings.TrimSuffix(tidied(s.BaseURL), "/embeddings"), Off: s.Off}, err
}

// SetEmbedding stores how the search index is made. A model that the environment names is not stored.
func (h *Home) SetEmbedding(e setting.Embedding) error {
	return h.update(func(stored *storedSettings) map[string]any {
		if stored.Embedding.Off = e.Off; !e.Overridden {
			stored.Embedding.Model, stored.Embedding.BaseURL = strings.TrimSpace(e.Model), strings.TrimSpace(e.BaseURL)
		}
		return map[string]any{"embedding": stored.Embedding}
	})
}
