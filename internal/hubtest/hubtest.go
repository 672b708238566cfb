// Package hubtest is a mock model hub on loopback, for tests.
package hubtest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"
)

// Hub holds one file, in every repository, and redirects to it as the real hub does.
type Hub struct {
	URL string

	mu      sync.Mutex
	content []byte
	faults  []http.HandlerFunc
	ranges  []string
}

// Start serves until the test ends.
func Start(t testing.TB, name string, content []byte) *Hub {
	h := &Hub{content: content}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/models/{owner}/{name}/tree/main", func(w http.ResponseWriter, _ *http.Request) {
		h.mu.Lock()
		defer h.mu.Unlock()
		fmt.Fprintf(w, `[{"path": "README.md", "size": 9}, {"path": %q, "size": %d, "lfs": {"oid": "%x"}}]`, name, len(h.content), sha256.Sum256(h.content))
	})
	routes.Handle("GET /{owner}/{name}/resolve/main/"+name, http.RedirectHandler("/content", http.StatusFound))
	routes.HandleFunc("GET /content", h.send)
	server := httptest.NewServer(routes)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	h.URL = server.URL
	return h
}

func (h *Hub) send(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	h.ranges = append(h.ranges, r.Header.Get("Range"))
	content, faults := h.content, h.faults
	h.faults = faults[min(1, len(faults)):]
	h.mu.Unlock()
	if len(faults) > 0 {
		faults[0](w, r)
	} else {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}
}

// Publish replaces the file.
func (h *Hub) Publish(content []byte) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.content = content
}

// Next has the handler answer one download in the hub's place.
func (h *Hub) Next(handler http.HandlerFunc) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.faults = append(h.faults, handler)
}

// Ranges are the Range headers of the downloads so far.
func (h *Hub) Ranges() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.ranges)
}

// Only sends these bytes as if they were the whole file.
func Only(content []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) }
}

// HangAfter sends these bytes, and then nothing until the client leaves.
func HangAfter(content []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		Only(content)(w, r)
		_ = http.NewResponseController(w).Flush() // the client may have gone
		<-r.Context().Done()
	}
}
