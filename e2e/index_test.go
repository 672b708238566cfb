//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

// embeddings serves vectors that tell only whether a text is about signing in. Files wait until released is closed.
func embeddings(t *testing.T, released <-chan struct{}) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		_ = json.NewDecoder(r.Body).Decode(&request) // an empty answer is reported in the window
		var data []any
		for n, text := range request.Input {
			vector := []int{0, 1}
			if strings.Contains(text, "Password") || strings.Contains(text, "credentials") {
				vector = []int{1, 0}
			}
			data = append(data, map[string]any{"index": n, "embedding": vector})
		}
		if len(data) > 1 {
			select {
			case <-released:
			case <-r.Context().Done():
			}
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestTheIndexIsSetUpAndSearched(t *testing.T) {
	released := make(chan struct{})
	address := embeddings(t, released)
	p := newProject(t, files{"auth/login.go": "package auth\n\nfunc checkPassword() {}\n", "ui/colors.go": "package ui\n\nvar darkTheme = 1\n"},
		modeltest.Use("SemanticSearch", modeltest.Args{"query": "where are credentials verified?"}), modeltest.Say("In the login code."))
	p.env = slices.DeleteFunc(p.env, func(entry string) bool { return strings.HasPrefix(entry, "BOTTEGA_EMBEDDING_MODEL=") })
	p.setSettings(`{"theme": "dark", "embedding": {"model": "/no/such/model"}}`)
	w := p.open()
	w.click("Search is limited")
	w.see(".index-page", "Up to date", "2 files", "keywords only", "neither a folder nor a name")
	w.screenshot("index-problem")

	w.click("Endpoint")
	w.fill("Base URL", address)
	w.fill("Embedding model", "small")
	w.click("Save")
	w.see(".index-page", "Saved", "Indexing")
	close(released)
	w.see(".index-page", "Up to date", "2 files", "and meaning, with small")
	w.click("Appearance")
	w.click("Light")
	w.click("Index")
	w.click("Rebuild")
	w.see(".index-page", "Up to date", "2 files")
	w.screenshot("index-light")
	w.press("Escape")

	w.ask("How do people sign in?")
	w.see("body", "In the login code.")
	w.click("Explored 1 search")
	w.see(".look", "Searched by meaning", "where are credentials verified?", "1 passage")
	w.click("auth/login.go:1")
	w.see(".cm-content", "checkPassword")
	w.screenshot("index-explored")
}
