package openai

import (
	"context"

	goopenai "github.com/sashabaranov/go-openai"
)

// Embeddings returns the vectors of texts, in order. One that the server left out is nil.
func (e Endpoint) Embeddings(ctx context.Context, model string, texts []string) ([][]float32, error) {
	call := e.transport().Begin("")
	reply, err := clientOf(call).CreateEmbeddings(ctx, goopenai.EmbeddingRequest{Model: goopenai.EmbeddingModel(model), Input: texts})
	if err != nil {
		return nil, call.End(ctx, err).Err
	}
	vectors := make([][]float32, len(texts))
	for n, item := range reply.Data {
		if item.Index != 0 { // some servers leave every index out
			n = item.Index
		} else if len(vectors) > 0 && vectors[0] == nil {
			n = 0
		}
		if n >= 0 && n < len(vectors) {
			vectors[n] = item.Embedding
		}
	}
	return vectors, nil
}
