package fit_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
)

func TestAnEndlessStreamIsCutOff(t *testing.T) {
	for _, c := range []struct {
		api          setting.API
		first, again string
	}{
		{setting.ChatAPI, "", `data: {"choices":[{"delta":{"content":"…"}}]}` + "\n\n"},
		{setting.ChatAPI, "", `data: {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"…"}}]}}]}` + "\n\n"},
		{setting.ChatAPI, "", `data: {"choices":[{"delta":{"reasoning_details":[{"text":"…"}]}}]}` + "\n\n"},
		{setting.ChatAPI, "data: ", "…"},
		{setting.ResponsesAPI, "", `data: {"type":"response.output_item.added","item":{"type":"function_call"}}` + "\n\n"},
		{setting.MessagesAPI, `data: {"type":"content_block_start"}` + "\n\n", `data: {"type":"content_block_delta","delta":{"partial_json":"…"}}` + "\n\n"},
	} {
		again := strings.ReplaceAll(c.again, "…", strings.Repeat("x", 50_000))
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			for _, err := io.WriteString(w, c.first); err == nil; {
				_, err = io.WriteString(w, again)
			}
		}))
		reply, _, err := ask(t, modelAt(server.URL, c.api), llm.Request{Messages: []llm.Message{user("hi")}})
		if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Transient || !strings.Contains(failure.Message, "was cut off: ") || len(reply.Text) > 2000 {
			t.Errorf("%s: %v, with %d bytes kept", c.again, err, len(reply.Text))
		}
		server.Close()
	}
}
