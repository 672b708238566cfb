package trace

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/chat/trace/otlp"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/store"
)

// spans records a turn using OpenTelemetry's conventions for generative AI. A nil value does nothing.
type spans struct {
	Tracer
	chat string
	root otlp.Span
}

func (t Tracer) newSpans(id store.Turn) *spans {
	if t.Exporter == nil {
		return nil
	}
	root := otlp.NewTrace("invoke_agent Bottega")
	root.Attributes = map[string]any{"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "Bottega", "bottega.turn": id.Number}
	return &spans{Tracer: t, chat: id.Chat, root: root}
}

func (s *spans) export(span otlp.Span, input, output []byte) {
	span.Attributes["gen_ai.conversation.id"], span.Attributes["session.id"] = s.chat, s.chat
	span.Error = string(s.redact([]byte(span.Error)))
	if s.Exporter.CapturesContent() && input != nil {
		span.Attributes["langfuse.observation.input"] = string(s.redact(input))
		span.Attributes["langfuse.observation.output"] = string(s.redact(output))
	}
	s.Exporter.Add(span)
}

func (s *spans) call(call event.ModelCall, exchange *llm.Exchange) {
	if s == nil {
		return
	}
	span := s.root.Child("chat "+call.Model, exchange.Started, exchange.Ended)
	span.Client, span.Error, span.ErrorType = true, call.Error, errorType(exchange.Err)
	span.Attributes = map[string]any{
		"gen_ai.operation.name":                    "chat",
		"gen_ai.provider.name":                     call.Provider,
		"gen_ai.request.model":                     call.Model,
		"gen_ai.response.model":                    cmp.Or(call.AnsweredBy, call.Model),
		"gen_ai.usage.input_tokens":                call.Usage.Input,
		"gen_ai.usage.output_tokens":               call.Usage.Output,
		"gen_ai.usage.cache_read.input_tokens":     call.Usage.CacheRead,
		"gen_ai.usage.cache_creation.input_tokens": call.Usage.CacheWrite,
		"langfuse.observation.type":                "generation",
		"bottega.purpose":                          string(call.Purpose),
	}
	if call.Cost != nil {
		span.Attributes["langfuse.observation.cost_details"] = fmt.Sprintf(`{"total":%g}`, *call.Cost)
	}
	reply, _ := json.Marshal(call.Reply) // it holds only strings
	s.export(span, bytes.Join(exchange.Request, nil), reply)
}

// errorType is "" for a failure of no known kind.
func errorType(err error) string {
	failure, known := errors.AsType[*llm.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		return "cancelled"
	case !known:
		return ""
	case failure.BadKey:
		return "authentication"
	case failure.RateLimited:
		return "rate_limit"
	case failure.Overflow:
		return "context_overflow"
	case failure.Transient:
		return "unavailable"
	}
	return "provider_error"
}

// Tool records a tool call that has just ended.
func (t *Turn) Tool(call llm.Call, started time.Time, result string, err error) {
	if t.spans == nil {
		return
	}
	span := t.spans.root.Child("execute_tool "+call.Name, started, time.Now())
	span.Attributes = map[string]any{
		"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": call.Name, "gen_ai.tool.call.id": call.ID,
		"langfuse.observation.type": "tool",
	}
	if err != nil {
		// The error message may quote a file, so it counts as content.
		span.Error, span.ErrorType, result = "the call failed", "tool_error", "Error: "+err.Error()
	}
	t.spans.export(span, []byte(call.Arguments), []byte(result))
}

// End finishes the trace. It returns any export error since the last call.
func (t *Turn) End(outcome event.Outcome) error {
	t.backlog.flush()
	if t.spans == nil {
		return nil
	}
	root := t.spans.root
	root.End, root.Attributes["bottega.outcome"] = time.Now(), string(outcome)
	if outcome == event.TurnFailed {
		root.Error, root.ErrorType = "the turn failed", "turn_failed"
	}
	t.spans.export(root, nil, nil)
	return t.spans.Exporter.TakeFailure()
}
