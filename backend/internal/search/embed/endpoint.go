package embed

import (
	"context"
	"errors"
	"fmt"
	"time"

	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/openai"
)

const (
	// maxBatch keeps within what local servers take by default.
	maxBatch        = 32
	endpointTimeout = 2 * time.Minute
	attempts        = 4
	retryPause      = 250 * time.Millisecond
)

type remote struct {
	endpoint openai.Endpoint
	model    string
	width    int
}

// OpenEndpoint uses a model behind OpenAI's embeddings API, once it has answered a first call.
func OpenEndpoint(ctx context.Context, endpoint openai.Endpoint, model string) (Model, error) {
	endpoint.IdleTimeout = endpointTimeout
	r := &remote{endpoint: endpoint, model: model}
	vectors, err := r.call(ctx, []string{"hello"})
	if err != nil {
		return nil, err
	}
	r.width = len(vectors[0])
	return r, nil
}

func (r *remote) Name() string     { return r.model }
func (r *remote) ID() string       { return fmt.Sprintln(r.endpoint.BaseURL, r.model, r.width) }
func (r *remote) ReadsOrder() bool { return true }
func (r *remote) Close()           {}

func (r *remote) Embed(ctx context.Context, texts []string) (vectors [][]float32, err error) {
	for attempt := 1; len(vectors) < len(texts); {
		batch, err := r.call(ctx, texts[len(vectors):min(len(vectors)+maxBatch, len(texts))])
		if err == nil {
			vectors, attempt = append(vectors, batch...), 1
			continue
		}
		failure, explained := errors.AsType[*llm.Error](err)
		if attempt == attempts || !explained || !failure.Transient {
			return nil, err
		}
		select {
		case <-time.After(min(max(failure.RetryAfter, time.Duration(attempt)*retryPause), endpointTimeout)):
			attempt++
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return vectors, nil
}

func (r *remote) call(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := r.endpoint.Embeddings(ctx, r.model, texts)
	for _, vector := range vectors {
		if err == nil && (len(vector) == 0 || r.width != 0 && len(vector) != r.width) {
			err = errors.New("its response does not have a vector of the right size for each text")
		}
		normalise(vector)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot get embeddings from the model %s: %w", r.model, err)
	}
	return vectors, nil
}
