package mcp

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"bottega/backend/internal/config/setting"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bottega/backend/event"
	"bottega/backend/internal/config/mcpfile"
	"bottega/internal/testkit"
)

// memory keeps grants as the keychain would.
type memory struct{ sync.Map }

func (m *memory) McpGrant(address string) (string, error) {
	grant, _ := m.LoadOrStore(address, "")
	return grant.(string), nil
}

func (m *memory) SetMcpGrant(address, grant string) error {
	m.Store(address, grant)
	return nil
}

// fixture is a set with one server, named "it".
type fixture struct {
	*Set
	t       testing.TB
	changed chan struct{}
}

func start(t testing.TB, definition setting.McpDefinition) *fixture {
	return startWith(t, t.TempDir(), definition, &memory{})
}

func startWith(t testing.TB, root string, definition setting.McpDefinition, grants Grants) *fixture {
	f := &fixture{t: t, changed: make(chan struct{}, 1)}
	f.Set = NewSet(Options{
		Root: root, Dir: t.TempDir(), Version: "1", Grants: grants,
		Entries: func() ([]Entry, []string) {
			return []Entry{{Server: mcpfile.Server{Name: "it", File: "mcp.json", McpDefinition: definition}, Dir: root}}, nil
		},
		Environment: func(context.Context) ([]string, error) {
			return []string{"PATH=" + os.Getenv("PATH"), "SECRET=open-sesame"}, nil
		},
		Publish: func(event.Event) {
			select {
			case f.changed <- struct{}{}:
			default:
			}
		},
	})
	t.Cleanup(f.Close)
	f.Reload()
	return f
}

// serve runs a server of the SDK's on loopback. A stateless one speaks the newest protocol.
func serve(t testing.TB, server *sdk.Server, stateless bool, wrap func(http.Handler) http.Handler) string {
	var handler http.Handler = sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: stateless})
	if wrap != nil {
		handler = wrap(handler)
	}
	listening := httptest.NewServer(handler)
	t.Cleanup(func() { listening.CloseClientConnections(); listening.Close() })
	return listening.URL + "/mcp"
}

func newServer(options *sdk.ServerOptions, tools ...string) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "test", Version: "1"}, options)
	for _, name := range tools {
		addTool(server, name, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return said("ran " + name), nil
		})
	}
	return server
}

func addTool(server *sdk.Server, name string, handler sdk.ToolHandler) {
	server.AddTool(&sdk.Tool{Name: name, InputSchema: map[string]any{"type": "object"}}, handler)
}

func said(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}

func (f *fixture) until(holds func(event.McpServer) bool) event.McpServer {
	f.t.Helper()
	for timeout := time.After(time.Minute); ; {
		described := f.Describe().Servers[0]
		if holds(described) {
			return described
		}
		select {
		case <-f.changed:
		case <-timeout:
			f.t.Fatalf("it stayed at %+v", described)
		}
	}
}

func (f *fixture) is(state event.McpState) event.McpServer {
	f.t.Helper()
	return f.until(func(server event.McpServer) bool { return server.State == state })
}

func (f *fixture) try(ctx context.Context, tool, arguments string, follow Follower) (Result, error) {
	var object map[string]any
	must(f.t, Decode([]byte(arguments), &object))
	return f.Call(ctx, Plan{Server: "it", Tool: tool, Arguments: object}, follow, func() error { return nil })
}

// call gives a result's text, or its error.
func (f *fixture) call(tool, arguments string) string {
	return textOf(f.try(f.t.Context(), tool, arguments, Follower{}))
}

func textOf(result Result, err error) (text string) {
	if err != nil {
		return "Error: " + err.Error()
	}
	for _, part := range result.Parts {
		text += part.Text
	}
	return text
}

func (f *fixture) file(name string) string {
	f.AwaitDescriptors(f.t.Context(), f.Dir)
	data, err := os.ReadFile(filepath.Join(f.Dir, "it", name))
	if err != nil {
		return "absent"
	}
	return string(data)
}

var must = testkit.Must

var expect = testkit.Contains

// answering fills in each form with the next of some answers, by field, over its defaults.
func answering(seen *[]event.McpForm, answers ...map[string]string) Follower {
	return Follower{Ask: func(_ context.Context, form event.McpForm) ([]event.Choice, error) {
		choices := []event.Choice{{}}
		for _, field := range form.Fields {
			if text, given := answers[len(*seen)][field.Question.ID]; given && field.Question.Options != nil {
				field.Answer.Options = strings.Fields(text)
			} else if given {
				field.Answer.Text = text
			}
			choices = append(choices, field.Answer)
		}
		*seen = append(*seen, form)
		return choices, nil
	}}
}
