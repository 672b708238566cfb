package transport

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/llm"
)

const (
	// maxReply is a million tokens, which is more than any model writes.
	maxReply = 4 << 20
	maxCalls = 500
	unnamed  = "unnamed"
)

// Reply is what has arrived so far, in any API.
type Reply struct {
	OnDelta func(llm.Delta)
	// Model, Usage and Cost are set where the server gave them.
	Model string
	Usage event.Usage
	Cost  *float64

	text, reasoning strings.Builder
	held, calls     int
	firstToken      time.Time
}

// Text is the reply's words so far.
func (r *Reply) Text() string { return r.text.String() }

// Reasoning is its reasoning so far.
func (r *Reply) Reasoning() string { return r.reasoning.String() }

// IsEmpty reports whether nothing has arrived.
func (r *Reply) IsEmpty() bool { return r.firstToken.IsZero() }

// Say adds to the text.
func (r *Reply) Say(text string) {
	r.text.WriteString(text)
	r.emit(llm.Delta{Text: text})
}

// Think adds to the reasoning.
func (r *Reply) Think(reasoning string) {
	r.reasoning.WriteString(reasoning)
	r.emit(llm.Delta{Reasoning: reasoning})
}

// Rethink discards the text so far, which has turned out to be this reasoning.
func (r *Reply) Rethink(reasoning string) {
	r.text.Reset()
	r.reasoning.WriteString(reasoning)
	r.emit(llm.Delta{Reasoning: reasoning, WasText: true})
}

// BeginCall announces a tool call.
func (r *Reply) BeginCall(id, name string) {
	if r.calls++; r.calls <= maxCalls {
		r.emit(llm.Delta{Call: cmp.Or(name, unnamed), CallID: id})
	}
}

// Hold counts bytes that the decoder keeps, such as arguments, towards the limit of a reply.
func (r *Reply) Hold(size int) { r.held += size }

func (r *Reply) emit(delta llm.Delta) {
	if delta == (llm.Delta{}) {
		return
	}
	if r.IsEmpty() {
		r.firstToken = time.Now()
	}
	r.OnDelta(delta)
}

func (r *Reply) checkLimits() error {
	switch {
	case r.text.Len()+r.reasoning.Len()+r.held > maxReply:
		return overBytes("the reply", maxReply)
	case r.calls > maxCalls:
		return limitError(fmt.Sprintf("the reply had more than %d tool calls", maxCalls))
	}
	return nil
}

// With finishes the message, giving every call a name and an id of its own.
func (r *Reply) With(calls []llm.Call) llm.Message {
	used := map[string]bool{"": true}
	for n := range calls {
		call := &calls[n]
		call.Name = cmp.Or(call.Name, unnamed)
		if used[call.ID] {
			call.ID = "call_" + rand.Text()[:16]
		}
		used[call.ID] = true
	}
	return llm.Message{Role: llm.Assistant, Text: r.Text(), Calls: calls, Replay: llm.Replay{}}
}
