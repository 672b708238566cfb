package embed_test

import (
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"bottega/backend/internal/llm/local/hub"
	"bottega/backend/internal/search/embed"
	"bottega/backend/internal/search/embedtest"
	"bottega/internal/testkit"
)

var must = testkit.Must

// mirror has one tiny model under every name but the default's.
type mirror struct {
	embed.Library
	requests atomic.Int32
	corrupts atomic.Bool
}

func newMirror(t *testing.T) *mirror {
	m := &mirror{}
	tokenizer, weights := embedtest.Tiny("cat kitten", "dog")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.requests.Add(1)
		switch name := path.Base(r.URL.Path); {
		case strings.Contains(r.URL.Path, embed.DefaultModel):
			w.WriteHeader(http.StatusForbidden)
		case name == "main":
			fmt.Fprintf(w, `[{"path": "tokenizer.json", "size": %d, "oid": "%x"}, {"path": "model.safetensors", "size": %d, "lfs": {"oid": "%x"}}]`,
				len(tokenizer), sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(tokenizer), tokenizer)), len(weights), sha256.Sum256(weights))
		case m.corrupts.Load():
			_, _ = w.Write(make([]byte, 1000))
		default:
			_, _ = w.Write(map[string][]byte{"tokenizer.json": tokenizer, "model.safetensors": weights}[name])
		}
	}))
	t.Cleanup(server.Close)
	m.Dir, m.Hub = t.TempDir(), hub.Hub(server.URL)
	return m
}

func open(t *testing.T, library embed.Library, name string) embed.Model {
	t.Helper()
	model, err := library.Open(t.Context(), name)
	must(t, err)
	t.Cleanup(model.Close)
	return model
}

func TestAModelIsVerifiedDownloadedOnceAndRepairedWhenDamaged(t *testing.T) {
	m := newMirror(t)
	m.corrupts.Store(true)
	if _, err := m.Open(t.Context(), "some/model"); !errors.Is(err, embed.ErrDownload) || !strings.Contains(err.Error(), "checksum") {
		t.Fatalf("a corrupt download gave %v", err)
	}
	m.corrupts.Store(false)
	var received, size int64
	m.Progress = func(done, total int64) { received, size = done, total }
	vectors, err := open(t, m.Library, "some/model").Embed(t.Context(), []string{"A Kitten!", "cat dog dog dog cat cat dog", "unknown"})
	if must(t, err); fmt.Sprintf("%.1f", vectors) != "[[1.0 0.0] [0.6 0.8] [0.0 0.0]]" || size == 0 || received != size {
		t.Errorf("vectors %v after %d of %d bytes", vectors, received, size)
	}
	asked := m.requests.Load()
	if open(t, m.Library, "some/model"); m.requests.Load() != asked {
		t.Error("a stored model was fetched again")
	}
	must(t, os.WriteFile(filepath.Join(m.Dir, "bottega", "some--model", "tokenizer.json"), []byte("{"), 0o600))
	open(t, m.Library, "some/model")
}

func TestTheFallbackModelIsUsedWhereTheHubRefusesTheDefault(t *testing.T) {
	m := newMirror(t)
	if name := open(t, m.Library, "").Name(); name != embed.SpareModel {
		t.Errorf("the model is %s", name)
	}
	asked := m.requests.Load()
	if open(t, m.Library, ""); m.requests.Load() != asked {
		t.Error("the hub was asked again")
	}
	if _, err := m.Open(t.Context(), embed.DefaultModel); err == nil || !strings.Contains(err.Error(), "403") {
		t.Errorf("naming the default gave %v", err)
	}
}

func folderOf(t *testing.T, tokenizer, weights []byte) string {
	dir := t.TempDir()
	must(t, errors.Join(os.WriteFile(filepath.Join(dir, "tokenizer.json"), tokenizer, 0o600), os.WriteFile(filepath.Join(dir, "model.safetensors"), weights, 0o600)))
	return dir
}

func TestWhatIsNoModelIsRefusedWithTheCause(t *testing.T) {
	tokenizer, weights := embedtest.Tiny("cat", "dog")
	larger, _ := embedtest.Tiny("cat kitten", "dog")
	for name, cause := range map[string]string{
		t.TempDir(): "must contain tokenizer.json",
		"../../etc": "neither a folder nor a name",
		folderOf(t, tokenizer, weights[:len(weights)-4]):                                    "cut short",
		folderOf(t, tokenizer, []byte("version https://git-lfs")):                           "not a safetensors file",
		folderOf(t, larger, weights):                                                        "from different models",
		folderOf(t, []byte(`{"model": {"type": "Unigram", "vocab": [["a", 0]]}}`), weights): "Unigram",
	} {
		if _, err := newMirror(t).Open(t.Context(), name); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q is missing from %v", cause, err)
		}
	}
}

func TestTokensFollowBERT(t *testing.T) {
	tokenizer, weights := embedtest.Tiny("un ##happy ##hap cafe _ 中 文")
	model := open(t, embed.Library{}, folderOf(t, tokenizer, weights))
	for text, want := range map[string][]int32{
		"UnHappy":                        {1, 2},
		"unhappyx un":                    {1},
		"CAFÉ_un\u200bhap":               {4, 5, 1, 3},
		"un中文\xff\tcafe":                 {1, 6, 7, 4},
		"un" + strings.Repeat("hap", 40): {},
	} {
		if got := embed.Tokens(model, text); !slices.Equal(got, want) {
			t.Errorf("%q gave %v, not %v", text, got, want)
		}
	}
}
