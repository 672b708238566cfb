package openai

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fit"
	"bottega/backend/internal/llm/transport"
	"bottega/internal/modeltest"
)

var hello = llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "hello"}}}

func ignore(llm.Delta) {}

func serve(t *testing.T, script ...modeltest.Reply) (*modeltest.Server, transport.Endpoint) {
	server := modeltest.Start(t, script...)
	return server, transport.Endpoint{BaseURL: server.URL, Key: modeltest.Key}
}

func chatModel(endpoint transport.Endpoint) fit.Model {
	adapters := map[setting.API]fit.Adapter{setting.ChatAPI: Chat, setting.ResponsesAPI: Responses}
	return fit.Model{Endpoint: endpoint, Options: fit.Options{Name: "m"}, API: setting.ChatAPI, Adapters: adapters, LearnedQuirks: &fit.LearnedQuirks{}}
}

func deltas(pieces ...string) (stream string) {
	for _, piece := range pieces {
		stream += `data: {"choices":[{"delta":` + piece + "}]}\n\n"
	}
	return stream
}

func calls(pieces ...string) (stream string) {
	for _, piece := range pieces {
		stream += deltas(`{"tool_calls":[` + piece + `]}`)
	}
	return stream + done
}

const done = "data: [DONE]\n\n"

func TestStreamsAsServersSendThem(t *testing.T) {
	for name, c := range map[string]struct{ raw, want string }{
		"keep-alives":         {strings.Repeat(": wait\n\ndata: ping\n\n", 500) + deltas(`{"content":"hi"}`) + done, "hi"},
		"CRLF, no space":      {"event: x\r\ndata:{\"choices\":[{\"delta\":{\"content\":\"hi\"},\"finish_reason\":\"stop\"}]}\r\n\r\n", "hi"},
		"multi-line data":     {"data: {\"choices\":\ndata: [{\"delta\":{\"content\":\"hi\"}}]}\n\n" + done, "hi"},
		"not streamed":        {"{\n \"choices\": [{\"message\": {\"content\": \"hi\"}, \"finish_reason\": \"stop\"}]\n}", "hi"},
		"interleaved":         {calls(`{"index":0,"id":"a","function":{"name":"A"}}`, `{"index":1,"id":"b","function":{"name":"B","arguments":"{}"}}`, `{"index":0,"function":{"arguments":"{}"}}`), "A{}B{}"},
		"no index or id":      {calls(`{"function":{"name":"A","arguments":"{}"}},{"function":{"name":"A","arguments":"[]"}}`), "A{}A[]"},
		"one index":           {calls(`{"index":0,"id":"a","function":{"name":"A","arguments":"{}"}}`, `{"index":0,"id":"b","function":{"name":"A","arguments":"[]"}}`), "A{}A[]"},
		"a name in pieces":    {calls(`{"index":0,"id":"a","function":{"name":"Web"}}`, `{"index":0,"function":{"name":"Fetch"}}`, `{"index":0,"function":{"arguments":"{}"}}`), "WebFetch{}"},
		"a growing name":      {calls(`{"index":0,"id":"a","function":{"name":"Web"}}`, `{"index":0,"function":{"name":"WebFetch","arguments":"{}"}}`), "WebFetch{}"},
		"one id":              {calls(`{"index":0,"id":"a","function":{"name":"A","arguments":"{}"}}`, `{"index":1,"id":"a","function":{"name":"B","arguments":"{}"}}`), "A{}B{}"},
		"repeated name":       {calls(`{"index":0,"id":"a","function":{"name":"A","arguments":"{"}}`, `{"index":0,"function":{"name":"A","arguments":"}"}}`), "A{}"},
		"odd usage":           {`data: {"choices":[{"delta":{"content":"hi"}}],"usage":{"prompt_tokens":"9","cost":{}}}` + "\n\n" + done, "hi"},
		"think tags":          {deltas(`{"content":"\n<th"}`, `{"content":"ink>a < b</th"}`, `{"content":"ink>\n\nhi <think>"}`) + done, "hi <think>"},
		"closing tag alone":   {deltas(`{"content":"Is it 41? No.</th"}`, `{"content":"ink>"}`, `{"content":"\n\n"}`, `{"content":"42"}`) + done, "42"},
		"a stray closing tag": {deltas(`{"reasoning":"Hm."}`, `{"content":"</think>42"}`) + done, "42"},
		"a tag spoken of":     {deltas(`{"content":"Strip \u0060"}`, `{"content":"</think>\u0060 first"}`) + done, "Strip `</think>` first"},
		"both spoken of":      {deltas(`{"content":"From <think> to </think>."}`) + done, "From <think> to </think>."},
		"no think tag":        {deltas(`{"content":"<t"}`, `{"content":"d>"}`) + done, "<td>"},
		"content parts":       {deltas(`{"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]}]}`, `{"content":[{"type":"text","text":"h"}]}`, `{"content":null}`, `{"content":"i"}`) + done, "hi"},
		"ids alone":           {calls(`{"id":1,"function":{"name":"A"}},{"id":2,"function":{"name":"B"}}`, `{"id":1,"function":{"arguments":"[]"}}`, `{"id":2,"function":{"arguments":"{}"}}`), "A[]B{}"},
		"an id a piece":       {calls(`{"index":0,"id":"a","function":{"name":"A","arguments":"{\"x\":"}}`, `{"index":0,"id":"b","function":{"name":"A","arguments":"1}"}}`), `A{"x":1}`},
		"one id and index":    {calls(`{"index":0,"id":"a","function":{"name":"A","arguments":{"x":1}}}`, `{"index":0,"id":"a","function":{"name":"A","arguments":{"x":2}}}`), `A{"x":1}A{"x":2}`},
		"sent again":          {calls(`{"index":0,"id":"a","function":{"name":"A","arguments":{"x":1}}}`, `{"index":0,"id":"a","function":{"name":"A","arguments":{"x": 1}}}`), `A{"x":1}`},
		"spare braces":        {calls(`{"id":"a","function":{"name":"A","arguments":"{}"}}`, `{"function":{"arguments":{"x":1}}}`, `{"function":{"arguments":"{}"}}`), `A{"x":1}`},
		"object":              {calls(`{"index":0,"id":"a","function":{"name":"A","arguments":{"x":1}}}`), `A{"x":1}`},
	} {
		_, endpoint := serve(t, modeltest.Reply{Raw: c.raw})
		reply, err := chatModel(endpoint).Stream(t.Context(), hello, ignore)
		got, ids := reply.Text, map[string]bool{"": true}
		for _, call := range reply.Calls {
			got += call.Name + call.Arguments
			ids[call.ID] = true
		}
		if err != nil || got != c.want || len(ids) != len(reply.Calls)+1 {
			t.Errorf("%s: %+v, %v", name, reply, err)
		}
	}
}

func TestFailuresAreExplained(t *testing.T) {
	for _, c := range []struct {
		reply     modeltest.Reply
		want      string
		transient bool
	}{
		{modeltest.Reply{Raw: deltas(`{"tool_calls":[{"id":"a","function":{"name":"A","arguments":"{}"}}]}`)}, "was interrupted", true},
		{modeltest.Reply{Raw: `data: {"error":{"message":"Upstream fell"}}` + "\n\n" + done}, "Upstream fell", true},
		{modeltest.Reply{Raw: done}, "was interrupted", true},
		{modeltest.Reply{Raw: `data: {"choices":[{"delta":{},"finish_reason":"content_filter"}]}` + "\n\n" + done}, "content filter", false},
		{modeltest.Reply{Raw: `data: {"choices":[{"delta":{},"finish_reason":"content_filter: RECITATION"}]}` + "\n\n" + done}, "content filter", false},
		{modeltest.Reply{Raw: `data: {"choices":[{"delta":{},"finish_reason":"function_call_filter: MALFORMED_FUNCTION_CALL"}]}` + "\n\n"}, "malformed", true},
		{modeltest.Reply{Status: 404, Raw: `{"error":"no such model"}`}, "model's name", false},
		{modeltest.Reply{Status: 400, Raw: `[{"error":{"message":"too long"}}]`}, "It said: too long", false},
		{modeltest.Reply{Status: 429, Raw: `{"detail":"slow"}`}, "It said: slow", true},
		{modeltest.Reply{Status: 502, Raw: "<html>Bad gateway</html>"}, "HTTP 502. Try again shortly.", true},
	} {
		_, endpoint := serve(t, c.reply)
		reply, err := chatModel(endpoint).Stream(t.Context(), hello, ignore)
		failure, ok := errors.AsType[*llm.Error](err)
		if !ok || !strings.Contains(failure.Message, c.want) || failure.Transient != c.transient || len(reply.Calls) > 0 {
			t.Errorf("%s: %#v", c.want, err)
		}
	}
}

func TestAWrongEndpointIsExplained(t *testing.T) {
	server, _ := serve(t)
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html></html>") }))
	defer page.Close()
	closed := httptest.NewServer(nil)
	closed.Close()
	for want, endpoint := range map[string]transport.Endpoint{
		"did not accept the API key": {BaseURL: server.URL, Key: "sk-wrong-secret"},
		"needs an API key":           {BaseURL: server.URL},
		"Start the server":           {BaseURL: closed.URL},
		"OpenAI-compatible":          {BaseURL: page.URL},
		"does not support HTTPS":     {BaseURL: strings.Replace(page.URL, "http", "https", 1)},
	} {
		_, listing := Endpoint(endpoint).Models(t.Context())
		_, chatting := chatModel(endpoint).Stream(t.Context(), hello, ignore)
		for _, err := range []error{listing, chatting} {
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sk-wrong-secret") {
				t.Errorf("%s: %v", want, err)
			}
		}
	}
}

func TestStopKeepsTheTextSoFar(t *testing.T) {
	_, endpoint := serve(t, modeltest.Reply{Text: "partial", Hold: make(chan struct{})})
	ctx, stop := context.WithCancel(t.Context())
	reply, err := chatModel(endpoint).Stream(ctx, hello, func(llm.Delta) { stop() })
	if !errors.Is(err, context.Canceled) || reply.Text != "partial" {
		t.Errorf("%+v, %v", reply, err)
	}
}

func TestASilentServerIsGivenUpOn(t *testing.T) {
	_, endpoint := serve(t, modeltest.Reply{Hold: make(chan struct{})})
	endpoint.IdleTimeout = 20 * time.Millisecond
	if _, err := chatModel(endpoint).Stream(t.Context(), hello, ignore); err == nil || !strings.Contains(err.Error(), "stopped responding") {
		t.Error(err)
	}
}

func TestProviderDataAndImagesGoBack(t *testing.T) {
	signed := deltas(`{"reasoning_content":"think-1"}`) + calls(`{"id":"a","function":{"name":"A","arguments":"{bad"},"extra_content":{"sig":"sig-2"}}`)
	server, endpoint := serve(t, modeltest.Reply{Raw: signed}, modeltest.Reply{Status: 400, Raw: "image input is not supported"})
	model := chatModel(endpoint)
	reply, _ := model.Stream(t.Context(), hello, ignore)
	result := llm.Message{Role: llm.Tool, CallID: "a", Images: []llm.Image{{MediaType: "image/png", Data: []byte("png")}}}
	if _, err := model.Stream(t.Context(), llm.Request{Messages: []llm.Message{reply, result}}, ignore); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"think-1", "sig-2", "data:image/png;base64,cG5n"} {
		if body := server.Requests()[1].Body; !strings.Contains(body, want) {
			t.Errorf("%s is missing from %s", want, body)
		}
	}
	if body := server.Last().Body; strings.Contains(body, "base64") || !strings.Contains(body, "does not support images") {
		t.Errorf("after the refusal: %s", body)
	}
}
