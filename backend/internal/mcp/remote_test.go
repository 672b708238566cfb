package mcp

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"bottega/backend/internal/config/setting"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"pgregory.net/rapid"

	"bottega/backend/event"
)

func TestPagedListsAndTheirChanges(t *testing.T) {
	t.Parallel()
	for _, stateless := range []bool{false, true} {
		server := newServer(&sdk.ServerOptions{PageSize: 2}, "a", "b", "c", "C", "../../up")
		f := start(t, setting.McpDefinition{URL: serve(t, server, stateless, nil)})
		if tools := f.is(event.McpReady).Tools; len(tools) != 5 {
			t.Fatalf("%+v", tools)
		}
		files, _ := filepath.Glob(filepath.Join(f.Dir, "it", "tools", "*"))
		if len(files) != 5 || !strings.Contains(files[2], "_up~") && !strings.Contains(files[1], "_up~") {
			t.Errorf("%q", files)
		}
		expect(t, f.call(fileName("../../up"), `{}`), "ran ../../up")

		server.RemoveTools("a")
		addTool(server, "z", func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) { return said("new"), nil })
		f.until(func(s event.McpServer) bool { return len(s.Tools) == 5 && s.Tools[4].Name == "z" })
		expect(t, f.file("tools/a.json")+f.file("tools/z.json")+f.call("z", `{}`), "absent", `"name": "z"`, "new")
	}
}

func TestNoNameLeavesItsFolder(t *testing.T) {
	names := rapid.OneOf(rapid.String(), rapid.StringMatching(`[./\\a :~\x00]{0,6}`), rapid.StringMatching(`é{100,200}`))
	rapid.Check(t, func(t *rapid.T) {
		a, b := names.Draw(t, "a"), names.Draw(t, "b")
		if name := fileName(a); name == "" || name[0] == '.' || len(name) > 200 || strings.ContainsAny(name, "/\\:\x00") || a != b && name == fileName(b) {
			t.Fatalf("%q and %q became %q and %q", a, b, name, fileName(b))
		}
	})
}

func TestTheNewestProtocolAsksThroughItsResult(t *testing.T) {
	t.Parallel()
	server := newServer(nil)
	addTool(server, "ask", func(_ context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		if answer, ok := r.Params.InputResponses["q"].(*sdk.ElicitResult); ok {
			return said(fmt.Sprint(answer.Action, answer.Content)), nil
		}
		schema := map[string]any{"type": "object", "properties": map[string]any{"n": map[string]any{"type": "integer"}}}
		return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{"q": &sdk.ElicitParams{Message: "How many?", RequestedSchema: schema}}}, nil
	})
	f := start(t, setting.McpDefinition{URL: serve(t, server, true, nil)})
	var forms []event.McpForm
	expect(t, textOf(f.try(t.Context(), "ask", `{}`, answering(&forms, map[string]string{"n": "1.5"}, map[string]string{"n": "4"}))), "acceptmap[n:4]")
	expect(t, f.call("ask", `{}`), "decline")
}

func TestAForgottenSessionIsOpenedAgainAndAFailureIsNotRepeated(t *testing.T) {
	t.Parallel()
	var refusal atomic.Int32
	var runs atomic.Int32
	server := newServer(nil)
	addTool(server, "count", func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return said(fmt.Sprint("run ", runs.Add(1))), nil
	})
	f := start(t, setting.McpDefinition{URL: serve(t, server, false, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost && refusal.Load() != 0 {
				http.Error(w, "No valid session ID", int(refusal.Swap(0)))
				return
			}
			next.ServeHTTP(w, r)
		})
	})})
	expect(t, f.call("count", `{}`), "run 1")
	for _, step := range []struct {
		status int32
		want   string
	}{{404, "run 2"}, {400, "run 3"}, {500, "it returned 500"}, {0, "run 4"}} {
		refusal.Store(step.status)
		expect(t, f.call("count", `{}`), step.want)
	}
}

func TestHeadersGoToTheServerAlone(t *testing.T) {
	t.Parallel()
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	address := serve(t, newServer(nil, "a"), false, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Query().Has("moved"):
				http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
			case r.Header.Get("Authorization") != "Bearer open-sesame":
				w.WriteHeader(http.StatusUnauthorized)
			default:
				next.ServeHTTP(w, r)
			}
		})
	})
	with := func(address, token string) string {
		return start(t, setting.McpDefinition{URL: address, Headers: map[string]string{"Authorization": "Bearer " + token}}).call("a", `{}`)
	}
	expect(t, with(address, "${env:SECRET}"), "ran a")
	expect(t, with(address, "wrong"), "rejected the Authorization header (401")
	expect(t, with(address+"?moved", "${env:SECRET}"), "points to another site")
}

func TestASchemaThatCannotBeUsedHereIsLeftToTheServer(t *testing.T) {
	for schema, refuses := range map[string]bool{
		`{"properties": {"a": {"$ref": "https://example.invalid/a.json"}}}`:                                        false,
		`{"properties": {"a": {"type": "string", "pattern": "^(?!x)"}}}`:                                           false,
		`{"$schema": "https://json-schema.org/draft/2019-09/schema", "required": ["a"]}`:                           false,
		`{"$schema": "http://json-schema.org/draft-04/schema#", "required": ["b"]}`:                                true,
		`{"$defs": {"n": {"type": "array"}}, "properties": {"a": {"$ref": "#/$defs/n"}}}`:                          true,
		`{"properties": {"a": {"anyOf": [{"type": "integer"}, {"type": "null"}]}}, "additionalProperties": false}`: true,
	} {
		tool := &sdk.Tool{Name: "t"}
		must(t, Decode([]byte(schema), &tool.InputSchema))
		if _, err := fit(tool, map[string]any{"a": "text"}); (err != nil) != refuses {
			t.Errorf("%s: %v", schema, err)
		}
	}
}

func BenchmarkCall(b *testing.B) {
	f := start(b, setting.McpDefinition{Command: everything})
	f.is(event.McpReady)
	for b.Loop() {
		expect(b, f.call("echo", `{"message": "a"}`), "Echo: a")
	}
}
