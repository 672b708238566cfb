// Package openai speaks OpenAI's APIs, through go-openai, to any endpoint that has them.
package openai

import (
	"context"
	"slices"

	goopenai "github.com/sashabaranov/go-openai"

	"bottega/backend/internal/llm/transport"
)

// Endpoint is a server that is asked for something other than a model's reply.
type Endpoint transport.Endpoint

func (e Endpoint) transport() transport.Endpoint { return transport.Endpoint(e) }

func clientOf(call *transport.Call) *goopenai.Client {
	config := goopenai.DefaultConfig("") // the call adds the key
	config.BaseURL, config.HTTPClient = call.Base(), call
	return goopenai.NewClientWithConfig(config)
}

// Models lists the names that the endpoint offers, in order.
func (e Endpoint) Models(ctx context.Context) ([]string, error) {
	call := e.transport().Begin("")
	list, err := clientOf(call).ListModels(ctx)
	var names []string
	for _, model := range list.Models {
		names = append(names, model.ID)
	}
	slices.Sort(names)
	return slices.Compact(names), call.End(ctx, err).Err
}
