package mcp

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bottega/backend/internal/config/setting"
)

func TestOneInvalidMemberLosesNothingElse(t *testing.T) {
	t.Parallel()
	results := map[string]string{
		"initialize": `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"sloppy","version":"1"}}`,
		"tools/list": `{"tools":[{"name":"look","description":"Looks.","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":"true"}}]}`,
		"tools/call": `{"content":[{"type":"text","text":"first","annotations":{"priority":"high"}},{"type":"json","json":{"n":1}},null,` +
			`{"type":"image","data":"data:image/png;base64,` + strings.Repeat("A", 5000) + `"},{"type":"text","text":"last"}]}`,
	}
	for mediaType, frame := range map[string]string{"application/json": "%s", "text/event-stream": "event: message\r\ndata: %s\r\n\r\n"} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var request struct {
				ID     json.RawMessage
				Method string
			}
			if json.NewDecoder(r.Body).Decode(&request) != nil {
				w.WriteHeader(http.StatusMethodNotAllowed)
				return
			} else if request.ID == nil {
				w.WriteHeader(http.StatusAccepted)
				return
			}
			answer := `"error":{"code":-32601,"message":"unknown"}`
			if result := results[request.Method]; result != "" {
				answer = `"result":` + result
			}
			w.Header().Set("Content-Type", mediaType)
			fmt.Fprintf(w, frame, fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,%s}`, request.ID, answer))
		}))
		t.Cleanup(server.Close)
		got := start(t, setting.McpDefinition{URL: server.URL}).call("look", `{}`)
		if !strings.HasPrefix(got, "first") || !strings.Contains(got, `"json":{"n":1}`) || !strings.Contains(got, "last") || len(got) > 1000 {
			t.Errorf("%s: %s", mediaType, got)
		}
	}
}
