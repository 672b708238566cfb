package index

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"bottega/backend/internal/llm/openai"
	"bottega/backend/internal/search/embed"
)

// endpoint serves embeddings that tell only whether a text is about cats, and notes the files that it is sent.
type endpoint struct {
	open opener

	mu      sync.Mutex
	files   []string
	refuses bool
}

const endpointKey = "sk-embedding-key"

func newEndpoint(t *testing.T) *endpoint {
	e := &endpoint{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e.mu.Lock()
		defer e.mu.Unlock()
		var request struct{ Input []string }
		if json.NewDecoder(r.Body).Decode(&request) != nil || r.URL.Path != "/v1/embeddings" || r.Header.Get("Authorization") != "Bearer "+endpointKey || e.refuses {
			http.Error(w, `{"error": {"message": "out of order for `+endpointKey+`"}}`, http.StatusBadRequest)
			return
		}
		var data []any
		for n, text := range slices.Backward(request.Input) {
			if name, _, isChunk := strings.Cut(text, "\n"); isChunk {
				e.files = append(e.files, name)
			}
			vector := []float32{0, 2}
			if strings.Contains(text, "cat") || strings.Contains(text, "kitten") {
				vector = []float32{2, 0}
			}
			data = append(data, map[string]any{"index": n, "embedding": vector})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}))
	t.Cleanup(server.Close)
	e.open = func(ctx context.Context, _ func(_, _ int64)) (embed.Model, error) {
		return embed.OpenEndpoint(ctx, openai.Endpoint{BaseURL: server.URL + "/v1", Key: endpointKey}, "small")
	}
	return e
}

func (e *endpoint) refuse(refuses bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.refuses = refuses
}

// expectSent checks the files that were embedded since the last call.
func (e *endpoint) expectSent(t *testing.T, want ...string) {
	t.Helper()
	e.mu.Lock()
	defer e.mu.Unlock()
	if slices.Sort(e.files); !slices.Equal(e.files, want) {
		t.Errorf("%q were embedded, not %q", e.files, want)
	}
	e.files = nil
}

func TestOnlyNewContentIsEmbedded(t *testing.T) {
	root, data, e := t.TempDir(), t.TempDir(), newEndpoint(t)
	main := map[string]string{"a.go": "func feedKitten() {} // kitten\n", "b.go": "func walkDog() {}\n", ".env": "cat=secret\n"}
	write(t, root, main)
	x := openOn(t, root, data, e.open)
	expectPaths(t, find(t, x, "cat"), "a.go")
	e.expectSent(t, "a.go", "b.go")

	write(t, root, map[string]string{"a.go": "func feedHorse() {}\n", "b.go": main["b.go"]})
	expectPaths(t, find(t, x, "cat"))
	e.expectSent(t, "a.go")

	write(t, root, main) // back to the first branch, and in another process
	expectPaths(t, find(t, x, "cat"), "a.go")
	expectPaths(t, find(t, openOn(t, root, data, e.open), "cat"), "a.go")
	e.expectSent(t)
}

func TestSearchContinuesByWordsWhenTheEndpointFails(t *testing.T) {
	root, e := t.TempDir(), newEndpoint(t)
	write(t, root, map[string]string{"a.go": "var kitten = 1\n"})
	x := openOn(t, root, t.TempDir(), e.open)
	expectPaths(t, find(t, x, "cat"), "a.go")
	e.refuse(true)
	for _, name := range []string{"a.go", "b.go"} { // the query fails first, and then the indexing
		write(t, root, map[string]string{name: "var kitten = 1\n"})
		found := find(t, x, "kitten", name)
		if expectPaths(t, found, name); !strings.Contains(found.Note, "keywords only") || !strings.Contains(found.Note, "out of order") || strings.Contains(found.Note, endpointKey) {
			t.Errorf("the note is %q", found.Note)
		}
	}
}
