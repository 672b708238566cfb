// Package trace keeps every call of a model, so that the user can see what was sent and what it cost.
package trace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/chat/trace/otlp"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/store"
)

// A shorter key is a placeholder, and would match ordinary words.
const minKey = 8

// Tracer traces the chats of one workspace.
type Tracer struct {
	Store *store.Chats
	// Keys are redacted from everything that is stored or exported.
	Keys func() []string
	// Exporter is nil unless the user has asked for export.
	Exporter *otlp.Exporter
}

func (t Tracer) redact(data []byte) []byte {
	for _, key := range t.Keys() {
		if len(key) >= minKey && bytes.Contains(data, []byte(key)) {
			data = bytes.ReplaceAll(data, []byte(key), []byte("[your key]"))
		}
	}
	return data
}

// Turn traces one turn.
type Turn struct {
	log     *store.CallLog
	spans   *spans // nil without an exporter
	last    event.ModelCall
	backlog backlog
}

// Begin starts the trace of a turn, which End must finish.
func (t Tracer) Begin(id store.Turn) *Turn {
	return &Turn{log: t.Store.CallLog(id, t.redact), spans: t.newSpans(id)}
}

// Call is one exchange with a model, and its circumstances.
type Call struct {
	Purpose  event.CallPurpose
	Agent    string
	Model    llm.Name
	Request  llm.Request
	Exchange *llm.Exchange
	// Profile describes the model. Dearest describes the last model in its chain, if that is a different one.
	Profile, Dearest llm.Profile
	// Use is the context window use that a hosted agent reports. Its Usage cannot tell this, because it sums many requests.
	Use event.ContextUse
}

// Add describes a call, and stores it a moment later, so that the tools that it asked for need not wait.
// Once it is stored, announce gets it as lists show it.
func (t *Turn) Add(call Call, announce func(event.ModelCall)) event.ModelCall {
	described := call.describe()
	if t.last.Error != "" && t.last.Purpose == call.Purpose {
		described.Attempt = event.FallbackAttempt
		if t.last.Provider == described.Provider && t.last.Model == described.Model {
			described.Attempt = event.RetryAttempt
		}
	}
	use := call.Use
	if call.Purpose == event.AgentCall && described.Error == "" && described.API != event.AcpAPI {
		use = event.ContextUse{Used: described.Usage.Input + described.Usage.Output, Window: call.Profile.Window}
	}
	t.spans.call(described, call.Exchange)
	t.last = described
	t.backlog.add(func() error {
		stored := store.Call{ModelCall: described, Pieces: call.Exchange.Request, Use: use}
		stored.Parts = partsOf(call.Request, call.Exchange.Usage.Input)
		listed, err := t.log.Add(stored)
		if err != nil {
			return fmt.Errorf("cannot save the record of a model call: %w", err)
		}
		announce(listed)
		return nil
	})
	return described
}

// Flush stores the calls that are still waiting, and returns Err.
func (t *Turn) Flush() error {
	t.backlog.flush()
	return t.Err()
}

// Err returns an error once a call could not be stored.
func (t *Turn) Err() error { return t.backlog.err() }

func (c Call) describe() event.ModelCall {
	x := c.Exchange
	call := event.ModelCall{
		Purpose: c.Purpose, Agent: c.Agent, Provider: c.Model.Provider, Model: c.Model.Model, API: x.API,
		StartedMS: x.Started.UnixMilli(), DurationMS: x.Ended.Sub(x.Started).Milliseconds(),
		Usage: x.Usage, Cost: x.Cost, Reply: &x.Reply, Response: string(x.Response),
	}
	if x.AnsweredBy != c.Model.Model {
		call.AnsweredBy = strings.TrimSpace(x.AnsweredBy)
	}
	if errors.Is(x.Err, context.Canceled) {
		call.Error = "Stopped."
	} else if x.Err != nil {
		call.Error = x.Err.Error()
	}
	if !x.FirstToken.IsZero() {
		call.FirstTokenMS = max(x.FirstToken.Sub(x.Started).Milliseconds(), 1)
	}
	// A reply that was stopped or was interrupted is charged for too, though its counts never arrive.
	if call.Usage.Input == 0 && x.API != event.AcpAPI && (x.Err == nil || call.FirstTokenMS > 0) {
		call.Usage = event.Usage{Input: c.Request.Tokens(), Output: replyTokens(x.Reply), Estimated: true}
	}
	if call.Cost == nil && call.Usage.Input > 0 {
		call.Cost = c.Profile.Cost(call.Usage)
	}
	if dearest := c.Dearest.Cost(call.Usage); dearest != nil && call.Cost != nil {
		call.Saved = *dearest - *call.Cost
	}
	return call
}

func replyTokens(reply event.ModelReply) int {
	tokens := llm.TextTokens(reply.Text) + llm.TextTokens(reply.Reasoning)
	for _, call := range reply.Calls {
		tokens += llm.TextTokens(call.Name + call.Arguments)
	}
	return tokens
}
