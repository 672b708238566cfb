// Package embed turns text into vectors: in process with a static model, or through an endpoint.
package embed

import (
	"context"
	"math"
)

// Model returns vectors whose dot product says how alike two texts are. It is safe for concurrent use.
type Model interface {
	// Name is for the user.
	Name() string
	// ID changes whenever the vectors would.
	ID() string
	// ReadsOrder reports whether the order of words matters to the model.
	ReadsOrder() bool
	// Embed returns a vector for each text: of length 1, or 0 for a text with nothing known in it.
	Embed(ctx context.Context, texts []string) ([][]float32, error)
	Close()
}

func normalise(vector []float32) {
	var squares float64
	for _, value := range vector {
		squares += float64(value) * float64(value)
	}
	if squares == 0 || math.IsNaN(squares) || math.IsInf(squares, 0) {
		clear(vector)
		return
	}
	scale := float32(1 / math.Sqrt(squares))
	for n := range vector {
		vector[n] *= scale
	}
}
