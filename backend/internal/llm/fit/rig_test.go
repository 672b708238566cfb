package fit_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/anthropic"
	"bottega/backend/internal/llm/fit"
	"bottega/backend/internal/llm/openai"
	"bottega/backend/internal/llm/transport"
	"bottega/internal/modeltest"
)

var (
	apis  = []setting.API{setting.ChatAPI, setting.ResponsesAPI, setting.MessagesAPI}
	tools = []llm.ToolSpec{{Name: "ApplyPatch", Parameters: []byte(`{"properties":{"patch":{}}}`), Grammar: &llm.Grammar{Argument: "patch", Lark: "start: /.*/"}}}
)

func modelAt(baseURL string, api setting.API) fit.Model {
	return fit.Model{
		Endpoint: transport.Endpoint{BaseURL: baseURL, Key: modeltest.Key, Anthropic: api == setting.MessagesAPI},
		Options:  fit.Options{Name: "m", MaxOutput: 32000}, API: api, LearnedQuirks: &fit.LearnedQuirks{},
		Adapters: map[setting.API]fit.Adapter{setting.ChatAPI: openai.Chat, setting.ResponsesAPI: openai.Responses, setting.MessagesAPI: anthropic.Messages},
	}
}

// serve answers each request with a status and a body.
func serve(t testing.TB, answer func(body string) (int, string)) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		status, text := answer(string(body))
		w.Header().Set("Content-Type", "text/event-stream")
		w.WriteHeader(status)
		fmt.Fprint(w, text)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// ask gives the reply and the bodies of the requests that it took.
func ask(t *testing.T, model fit.Model, request llm.Request) (reply llm.Message, bodies []string, err error) {
	reply, err = model.Stream(t.Context(), request, func(delta llm.Delta) {
		if delta.Exchange != nil {
			bodies = append(bodies, string(bytes.Join(delta.Exchange.Request, nil)))
		}
	})
	return reply, bodies, err
}

// chat is a conversation with one model.
type chat struct {
	t       *testing.T
	model   fit.Model
	history []llm.Message
	// sent is the body that was answered last, and tries is how many requests that took.
	sent  string
	tries int
}

// say adds messages, and then the reply and a result for each of its calls.
func (c *chat) say(messages ...llm.Message) llm.Message {
	c.t.Helper()
	c.history = append(c.history, messages...)
	reply, bodies, err := ask(c.t, c.model, llm.Request{System: "system", Tools: tools, Messages: c.history})
	if err != nil {
		c.t.Fatal(err)
	}
	c.history, c.sent, c.tries = append(c.history, reply), bodies[len(bodies)-1], len(bodies)
	for _, call := range reply.Calls {
		c.history = append(c.history, llm.Message{Role: llm.Tool, CallID: call.ID, Text: "result"})
	}
	return reply
}

// expect checks the last request for parts, or for the lack of those that start with "!".
func (c *chat) expect(tries int, parts ...string) {
	c.t.Helper()
	if c.tries != tries {
		c.t.Errorf("it took %d requests, not %d", c.tries, tries)
	}
	for _, part := range parts {
		if text, unwanted := strings.CutPrefix(part, "!"); strings.Contains(c.sent, text) == unwanted {
			c.t.Errorf("want %s in %s", part, c.sent)
		}
	}
}

func user(text string) llm.Message { return llm.Message{Role: llm.User, Text: text} }

func step(ids ...string) []llm.Message {
	messages := []llm.Message{{Role: llm.Assistant, Author: "another"}}
	for _, id := range ids {
		messages[0].Calls = append(messages[0].Calls, llm.Call{ID: id, Name: "Read", Arguments: "{}"})
		messages = append(messages, llm.Message{Role: llm.Tool, CallID: id, Text: "result"})
	}
	return messages
}
