package local

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"bottega/backend/event"
)

func answering(t *testing.T, status int, body string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/health/liveliness" {
			if status == http.StatusInternalServerError {
				fmt.Fprint(w, `"I'm alive!"`)
			}
			return
		}
		if r.URL.Path != "/v1/models" || r.Header.Get("Authorization") != "" {
			t.Errorf("asked for %s with %v", r.URL, r.Header)
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

func TestDiscoverKeepsOnlyModelServers(t *testing.T) {
	ollama := answering(t, 200, `{"object": "list", "data": [{"id": "coder:7b"}, {"id": "nomic-Embed-text"}]}`)
	llama := answering(t, 200, `{"data": [{"id": "small", "owned_by": "llamacpp"}]}`)
	empty := answering(t, 200, `{"object": "list", "data": null}`)
	locked := answering(t, 401, `{"error": {"message": "no key"}}`)
	faulty := answering(t, 500, "Internal Server Error")
	hostAndPort := strings.TrimSuffix(strings.TrimPrefix(ollama, "http://"), "/v1")
	got := Discover(t.Context(), strings.Join([]string{
		"Ollama = " + hostAndPort, "vLLM=" + llama + "/", " " + empty, "LiteLLM=" + locked, faulty,
		answering(t, 200, "<!doctype html>"), answering(t, 200, `{"ok": true}`), answering(t, 401, "Log in"),
		answering(t, 404, `{"error": "no route"}`), answering(t, 302, ""), "", "not an address", "Name=",
	}, ","))
	want := []event.LocalServer{
		{Name: "Ollama", Preset: "ollama", BaseURL: ollama, Models: []string{"coder:7b"}},
		{Name: "llama.cpp", Preset: "llamacpp", BaseURL: llama, Models: []string{"small"}},
		{Name: "Server", BaseURL: empty},
		{Name: "LiteLLM", Preset: "litellm", BaseURL: locked, NeedsKey: true},
		{Name: "LiteLLM", Preset: "litellm", BaseURL: faulty, NeedsKey: true},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestTheUsualServersAreOnLoopback(t *testing.T) {
	entries := strings.Split(UsualServers(), ",")
	if len(entries) != 6 {
		t.Errorf("got %q", entries)
	}
	for _, entry := range entries {
		if server := parseAddress(entry); !strings.HasPrefix(server.BaseURL, "http://localhost:") || presetCalled(server.Name) == "" {
			t.Errorf("%q gives %+v", entry, server)
		}
	}
}
