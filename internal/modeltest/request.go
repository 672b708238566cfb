package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// Request is a request as it arrived. Responses sets Input. The Messages API sets Messages as Chat Completions does.
type Request struct {
	Body     string      `json:"-"`
	Path     string      `json:"-"`
	Header   http.Header `json:"-"`
	Model    string
	Tools    []Tool
	Messages []Message
	Input    []Item

	// prompt is set in the Messages API alone.
	prompt *prompt
}

// Tool is a tool on offer, in the form of any API.
type Tool struct {
	Type, Name string
	Function   struct{ Name string }
}

// ToolNames lists the tools on offer, with spaces between them.
func (r Request) ToolNames() string {
	var names []string
	for _, tool := range r.Tools {
		names = append(names, tool.Name+tool.Function.Name)
	}
	return strings.Join(names, " ")
}

// Message is one entry of a request's history.
type Message struct {
	Role       string
	Content    any
	ToolCallID string     `json:"tool_call_id"`
	ToolCalls  []ToolCall `json:"tool_calls"`
}

// ToolCall is a call in a request's history.
type ToolCall struct {
	ID       string
	Function Call
}

// Results are the tool results, oldest first.
func (r Request) Results() []string { return r.texts("tool") }

// From joins all that one role has said.
func (r Request) From(role string) string { return strings.Join(r.texts(role), "\n") }

func (r Request) texts(role string) []string {
	var texts []string
	for _, message := range r.Messages {
		if message.Role == role {
			texts = append(texts, fmt.Sprint(message.Content))
		}
	}
	return texts
}

func (r Request) check() error {
	open := map[string]bool{}
	for _, message := range r.Messages {
		switch {
		case message.Content == nil:
			return fmt.Errorf("a %s message has no content", message.Role)
		case message.Role == "tool" && !open[message.ToolCallID]:
			return fmt.Errorf("result %q answers no open call", message.ToolCallID)
		case message.Role != "tool" && len(open) > 0:
			return fmt.Errorf("calls %v have no result", open)
		}
		delete(open, message.ToolCallID)
		for _, call := range message.ToolCalls {
			if call.ID == "" || open[call.ID] || !json.Valid([]byte(call.Function.Arguments)) {
				return fmt.Errorf("call %q lacks an id of its own or JSON arguments", call.ID)
			}
			open[call.ID] = true
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("calls %v have no result", open)
	}
	return r.checkItems()
}
