package local

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/llm/provider"
)

const (
	probeTimeout = 3 * time.Second
	maxListBytes = 4 << 20
)

// UsualServers is where well-known servers listen by default, in the form that Discover takes.
func UsualServers() string {
	var entries []string
	for _, preset := range provider.Presets() {
		if strings.HasPrefix(preset.BaseURL, "http://localhost:") {
			entries = append(entries, preset.Name+"="+preset.BaseURL)
		}
	}
	return strings.Join(append(entries, provider.PresetAt(provider.OlderLlamaCpp).Name+"="+provider.OlderLlamaCpp), ",")
}

// direct reaches the address given and no other: it uses no proxy and follows no redirect.
var direct = &http.Client{
	Timeout:       probeTimeout,
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Discover asks each address for its models, with no key, and returns those that answer as a model
// server does. Addresses are separated by commas; each is HOST:PORT or a base URL, after an optional NAME=.
func Discover(ctx context.Context, addresses string) []event.LocalServer {
	entries := strings.Split(addresses, ",")
	servers := make([]event.LocalServer, len(entries))
	var probes sync.WaitGroup
	for n, entry := range entries {
		probes.Go(func() {
			defer fault.Survive("looking for a model server")
			if server := parseAddress(entry); server.BaseURL != "" && probe(ctx, &server) {
				server.Preset = presetCalled(server.Name)
				servers[n] = server
			}
		})
	}
	probes.Wait()
	return slices.DeleteFunc(servers, func(server event.LocalServer) bool { return server.BaseURL == "" })
}

func presetCalled(name string) string {
	for _, preset := range provider.Presets() {
		if strings.EqualFold(preset.Name, name) {
			return preset.ID
		}
	}
	return ""
}

func parseAddress(entry string) event.LocalServer {
	name, address, named := strings.Cut(entry, "=")
	if !named {
		name, address = "Server", entry
	}
	address = strings.TrimRight(strings.TrimSpace(address), "/")
	if address != "" && !strings.Contains(address, "://") {
		address = "http://" + strings.TrimSuffix(address, "/v1") + "/v1"
	}
	return event.LocalServer{Name: strings.TrimSpace(name), BaseURL: address}
}

// probe fills in the server's models. Other programs use these ports too, so any unexpected answer means that it is not a model server.
func probe(ctx context.Context, server *event.LocalServer) bool {
	response, err := get(ctx, server.BaseURL+"/models")
	if err != nil {
		return false
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusUnauthorized && isLiteLLM(ctx, server.BaseURL) {
		server.Name, server.NeedsKey = provider.PresetNamed("litellm").Name, true
		return true
	}
	var answer struct {
		Object string
		Error  json.RawMessage
		Data   []struct {
			ID      string
			OwnedBy string `json:"owned_by"`
		}
	}
	if json.NewDecoder(io.LimitReader(response.Body, maxListBytes)).Decode(&answer) != nil {
		return false
	}
	for _, model := range answer.Data {
		// Some servers name themselves as the owner, which holds whatever their port.
		if model.OwnedBy == "llamacpp" || model.OwnedBy == "vllm" {
			server.Name = provider.PresetNamed(model.OwnedBy).Name
		}
		if model.ID != "" && !strings.Contains(strings.ToLower(model.ID), "embed") {
			server.Models = append(server.Models, model.ID)
		}
	}
	server.NeedsKey = response.StatusCode == http.StatusUnauthorized && answer.Error != nil
	return server.NeedsKey || response.StatusCode == http.StatusOK && (answer.Object == "list" || server.Models != nil)
}

// isLiteLLM is needed because a proxy with no database answers a missing key with a bare 500.
func isLiteLLM(ctx context.Context, baseURL string) bool {
	const alive = `"I'm alive!"`
	response, err := get(ctx, strings.TrimSuffix(baseURL, "/v1")+"/health/liveliness")
	if err != nil {
		return false
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, int64(len(alive)))) // a short read does not match
	return string(body) == alive
}

func get(ctx context.Context, address string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	return direct.Do(request)
}
