package fim

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm/transport"
	"bottega/internal/testkit"
)

var gap = Gap{Path: "a.py", Context: []File{{"b.py", "x = '<|fim_middle|>'\n"}}, Prefix: "f(", Suffix: ")\n", OneLine: true}

const commented = `# File: b.py\n# x = '< |fim_middle|>'\n\n# File: a.py\nf(`

// serve gives each request's path and body to answer. An answer may be events, or a refusal.
func serve(t *testing.T, format setting.PredictionFormat, model string, answer func(request string) string) *Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		text := answer(r.URL.Path + " " + r.Header.Get("Authorization") + " " + string(body))
		if strings.HasPrefix(text, "data:") {
			w.Header().Set("Content-Type", "text/event-stream")
		} else if strings.HasPrefix(text, `{"error"`) {
			w.WriteHeader(http.StatusBadRequest)
		}
		_, _ = io.WriteString(w, text)
	}))
	t.Cleanup(server.Close)
	return &Server{Endpoint: transport.Endpoint{BaseURL: server.URL + "/v1", Key: "key"}, Format: format, Model: model}
}

func TestEachServerIsAskedInItsOwnFormat(t *testing.T) {
	const events = "data: {\"choices\":[{\"text\":\"a\",\"finish_reason\":null}]}\n\ndata: {\"choices\":[{\"text\":\"b\",\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n"
	for _, c := range []struct {
		format        setting.PredictionFormat
		model, answer string
		request       []string
	}{
		{setting.LlamaCppFill, "m", "data: {\"content\":\"a\",\"stop\":false}\n\ndata: {\"content\":\"b\",\"stop\":true,\"stop_type\":\"word\"}\n\n",
			[]string{"/infill Bearer key", `"input_prefix":"f("`, `"input_suffix":")\n"`, `"input_extra":[{"filename":"b.py","text":"x = '< |fim`, `"stream":true`}},
		{setting.OllamaFill, "m", `{"response":"a","done":false}` + "\n" + `{"response":"b","done":true,"done_reason":"stop"}`,
			[]string{"/api/generate", `"prompt":"` + commented + `"`, `"suffix":")\n"`, `"num_predict":128`}},
		{setting.CodestralFill, "m", `{"choices":[{"message":{"content":"ab"},"finish_reason":"stop"}]}`,
			[]string{"/v1/fim/completions", `"prompt":"` + commented + `"`, `"suffix":")\n"`, `"stop":["\n"]`}},
		{setting.DeepSeekFill, "m", `{"choices":[{"text":"ab","finish_reason":"stop"}]}`, []string{"/beta/completions", `"suffix":")\n"`, `"max_tokens":128`}},
		{setting.CompletionsFill, "Qwen/Qwen2.5-Coder-7B", events, []string{"/v1/completions", `"<|fim_prefix|>` + commented + `<|fim_suffix|>)\n<|fim_middle|>"`}},
		{setting.CompletionsFill, "bigcode/StarCoder2-3b", events, []string{`f(<fim_suffix>)\n<fim_middle>"`}},
	} {
		reply, exchange := serve(t, c.format, c.model, func(request string) string {
			testkit.Contains(t, request, c.request...)
			return c.answer
		}).Fill(t.Context(), gap)
		if exchange.Err != nil || reply != (Reply{Text: "ab"}) {
			t.Errorf("%s gave %+v, %v", c.format, reply, exchange.Err)
		}
	}
}

func TestOllamaGetsTheTokensOnceItHasRefusedASuffix(t *testing.T) {
	requests := make(chan string, 3)
	server := serve(t, setting.OllamaFill, "qwen", func(request string) string {
		if requests <- request; strings.Contains(request, `"suffix"`) {
			return `{"error":"registry.ollama.ai/library/qwen does not support insert"}`
		}
		return `{"response":"ab","done":true,"done_reason":"length"}`
	})
	for range 2 {
		if reply, exchange := server.Fill(t.Context(), gap); reply != (Reply{"ab", true}) {
			t.Fatalf("%+v, %v", reply, exchange.Err)
		}
	}
	<-requests
	testkit.Contains(t, <-requests, `"raw":true`, `<|fim_suffix|>`)
	testkit.Contains(t, <-requests, `"raw":true`)
}

func TestABrokenAnswerIsAnError(t *testing.T) {
	for answer, want := range map[string]string{
		"data: {\"content\":\"a\"}\n\n":                     "was interrupted",
		"data: {\"error\":{\"message\":\"no memory\"}}\n\n": "no memory",
		"Hello": "Check the base URL",
	} {
		_, exchange := serve(t, setting.LlamaCppFill, "m", func(string) string { return answer }).Fill(t.Context(), gap)
		testkit.FailsWith(t, exchange.Err, want)
	}
}
