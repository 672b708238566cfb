// Package fit makes a request suit the model that gets it, and changes it when the server refuses a part of it.
package fit

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/transport"
)

// Adapter makes one call in one API.
type Adapter func(context.Context, *transport.Call, *Request, func(llm.Delta)) (llm.Message, *llm.Exchange)

// Model is a model behind an endpoint.
type Model struct {
	Endpoint transport.Endpoint
	Options
	API      setting.API
	Adapters map[setting.API]Adapter
	// Blind is set for a model that is known not to accept images.
	Blind         bool
	LearnedQuirks *LearnedQuirks
}

// Options are what a request says besides the conversation.
type Options struct {
	Name, Effort string
	// MaxOutput is the limit of a reply, or 0 to leave it to the server.
	MaxOutput int
	Thinking  Thinking
	Quirks    Quirks
}

// Thinking is how a model of the Messages API is asked to think.
type Thinking string

// The kinds of thinking. A model of which nothing is known is taken to be adaptive.
const (
	AdaptiveThinking Thinking = "adaptive"
	BudgetThinking   Thinking = "budget"
	NoThinking       Thinking = "none"
)

// Quirks are a model's known requirements beyond the common protocol.
// Malformed streams need no entry, because all streams are parsed leniently.
type Quirks struct {
	// CacheMarks ask for Anthropic's prompt caching, which gateways pass on.
	CacheMarks bool
	// Signatures are needed on the tool calls in a history, by Gemini.
	Signatures bool
	// PlainSchemas have only the names and types of argument that Gemini documents.
	PlainSchemas bool
	// Reasoning is needed beside the tool calls in a history, by DeepSeek.
	Reasoning bool
	// Alternate and ShortIDs are for Mistral's templates, where user and assistant take turns and a call's id has nine letters or digits.
	Alternate, ShortIDs bool
}

// LearnedQuirks are what a server's refusals have shown about a model. They are safe for concurrent use.
type LearnedQuirks struct {
	mu     sync.Mutex
	traits traits
	window int
}

// traits hold for every request to a model.
type traits struct {
	refused   Extra
	api       setting.API
	maxOutput int
}

// Window is the context window size that the server reported when a request did not fit, or 0.
func (l *LearnedQuirks) Window() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.window
}

// API is the one to which the server has sent us, if it has.
func (l *LearnedQuirks) API() setting.API { return l.known().api }

func (l *LearnedQuirks) known() traits {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.traits
}

func (l *LearnedQuirks) learn(shown traits, window int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.traits = traits{l.traits.refused | shown.refused, cmp.Or(shown.api, l.traits.api), cmp.Or(shown.maxOutput, l.traits.maxOutput)}
	l.window = cmp.Or(window, l.window)
}

// Stream sends a request, and resends it as long as the server's error shows how to change it. A change is remembered only once it has worked.
func (m Model) Stream(ctx context.Context, request llm.Request, onDelta func(llm.Delta)) (llm.Message, error) {
	for changes := (changes{traits: m.LearnedQuirks.known()}); ; {
		fitted := m.fit(request, changes)
		message, record := m.Adapters[fitted.api](ctx, m.Endpoint.Begin(fitted.api), fitted, onDelta)
		onDelta(llm.Delta{Exchange: record})
		message.Author, message.Scale = fitted.author, float64(record.Usage.Input)/float64(max(request.Tokens(), 1))
		if record.Err == nil {
			m.LearnedQuirks.learn(changes.traits, 0)
			if changes.omitted.Reasoning || len(changes.omitted.Images) > 0 {
				message.Omitted = &changes.omitted
			}
			message.Calls = fitted.renamed.restore(message.Calls)
			return message, nil
		}
		refusal := refusalOf(record.Err)
		if refusal == nil {
			return message, record.Err
		}
		m.LearnedQuirks.learn(traits{}, refusal.StatedWindow())
		reason := changes.answer(refusal, fitted)
		if reason == "" {
			return message, record.Err
		}
		onDelta(llm.Delta{Retry: m.Name + " " + reason + "."})
	}
}

func refusalOf(err error) (refusal *transport.Refusal) {
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		refusal, _ = errors.AsType[*transport.Refusal](failure.Cause)
	}
	return refusal
}
