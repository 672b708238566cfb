package websearch

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bottega/backend/internal/llm/hosted"
	"bottega/backend/internal/llm/transport"
)

func key() (string, error) { return "secret-0123456789", nil }

func hostedBy(preset string) func(string) Service {
	search, _ := hosted.SearchOf(preset)
	return func(url string) Service {
		return Hosted(transport.Endpoint{BaseURL: url, Anthropic: preset == "anthropic"}, key, search, "small")
	}
}

func TestServices(t *testing.T) {
	brave := func(url string) Service { return Brave(url, key) }
	tavily := func(url string) Service { return Tavily(url, key) }
	const tides = "{https://a.test/tides Tides High water}"
	for _, c := range []struct {
		service             func(string) Service
		status              int
		reply, sends, gives string
	}{
		{Searxng, 200, `{"results": [{"title": "Tides", "url": "https://a.test/tides", "content": "High\n water"}, {"url": "https://a.test/tides"}, {"url": "javascript:go()"}]}`,
			"GET /search?format=json&q=tides+%26+moon", "[" + tides + "]"},
		{Searxng, 200, `{"results": [], "unresponsive_engines": [["brave", "timeout"]]}`, "", "1 of its engines did not respond"},
		{Searxng, 403, "", "", "search.formats"},
		{Searxng, 200, "<html>", "", "not valid search result JSON"},
		{brave, 200, `{"type": "search", "web": {"results": [{"title": "Tides", "url": "https://a.test/tides", "description": "<strong>High</strong>&#x20;water"}]}}`,
			"GET /res/v1/web/search?count=10&q=tides+%26+moon;X-Subscription-Token:[secret-0123456789]", tides},
		{brave, 200, `{"type": "search"}`, "", "{ []} <nil>"},
		{brave, 429, "", "", "limiting requests"},
		{brave, 307, "", "", "redirects to elsewhere.test"},
		{tavily, 200, `{"results": [{"title": "Tides", "url": "https://a.test/tides", "content": "High water", "score": 0.8}]}`,
			`POST /search;Bearer secret-0123456789;"max_results":10;"query":"tides`, tides},
		{tavily, 401, "", "", "key was not accepted"},
		{tavily, 400, `{"detail": {"error": "Query is too short, secret-0123456789."}}`, "", "Query is too short, [your key]."},
		{Searxng, 400, `{"error": "Invalid value"}`, "", "Invalid value"},
		{Searxng, 429, "Too Many Requests", "", "pass_ip"},
		{hostedBy("anthropic"), 200, `{"content": [{"type": "web_search_tool_result", "content": {"type": "web_search_tool_result_error", "error_code": "too_many_requests"}}]}`, "", `failed ("too_many_requests")`},
		{tavily, 432, "", "", "used up"},
		{hostedBy("openai"), 200, `{"output": [{"type": "web_search_call", "action": {"type": "search", "sources": [{"type": "url", "url": "https://b.test"}]}},
			{"type": "message", "content": [{"type": "output_text", "text": "At six.", "annotations": [{"type": "url_citation", "url": "https://a.test/tides", "title": "Tides"}]}]}]}`,
			`POST /responses;"type":"web_search";"store":false;"model":"small"`, "{At six. [{https://a.test/tides Tides } {https://b.test  }]}"},
		{hostedBy("openrouter"), 200, `{"output": [{"type": "message", "content": [{"type": "output_text", "text": "From memory."}]}]}`, `"type":"openrouter:web_search"`, "cited no page"},
		{hostedBy("anthropic"), 200, `{"content": [{"type": "web_search_tool_result", "content": {"type": "web_search_tool_result_error"}},
			{"type": "web_search_tool_result", "content": [{"type": "web_search_result", "url": "https://b.test", "title": "B"}]},
			{"type": "text", "text": "At six.", "citations": [{"url": "https://a.test/tides", "title": "Tides", "cited_text": "High water"}]}]}`,
			`POST /messages;X-Api-Key:[secret-0123456789];web_search_20250305`, "{At six. [" + tides + " {https://b.test B }]}"},
		{hostedBy("openai"), 400, `{"error": {"message": "bad secret-0123456789"}}`, "", "bad [your key]"},
	} {
		var sent string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			sent = fmt.Sprint(r.Method, " ", r.URL, " ", r.Header, " ", string(body))
			w.Header().Set("Location", "http://elsewhere.test/")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.reply)
		}))
		service := c.service(server.URL)
		got := fmt.Sprint(service.Search(t.Context(), "tides & moon"))
		server.Close()
		if !strings.Contains(got, c.gives) {
			t.Errorf("%s gave %s, and not %s", service.Name, got, c.gives)
		}
		for part := range strings.SplitSeq(c.sends, ";") {
			if !strings.Contains(sent, part) {
				t.Errorf("%s: %q is missing from %s", service.Name, part, sent)
			}
		}
	}
}
