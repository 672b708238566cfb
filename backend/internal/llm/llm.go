// Package llm describes a conversation with a model in terms that no provider owns.
package llm

import (
	"context"
	"encoding/json"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
)

// Role says who a Message is from.
type Role string

// The authors of messages.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one entry of a history. Chats are stored in this JSON form.
type Message struct {
	Role   Role    `json:"role"`
	Text   string  `json:"text,omitempty"`
	Images []Image `json:"images,omitempty"`
	Calls  []Call  `json:"calls,omitempty"`
	// CallID names the call that a Tool message answers.
	CallID string `json:"call_id,omitempty"`
	// Author is the model and API that wrote a reply. Replay is sent back only to them.
	Author string `json:"author,omitempty"`
	Replay Replay `json:"replay,omitempty"`
	// Cut is set on a reply that ran into the model's output limit.
	Cut bool `json:"cut,omitempty"`
	// Scale is the server's count of the request that a reply answered, over our estimate of it.
	Scale float64 `json:"scale,omitempty"`
	Keep  Keep    `json:"keep,omitzero"`
	// Omitted is what the request for a reply had to leave out. Later requests to its Author do so too.
	Omitted *Omitted `json:"omitted,omitempty"`
}

// Omitted are the parts of a history that a server refused.
type Omitted struct {
	// Reasoning stands for the Replay of every earlier reply.
	Reasoning bool       `json:"reasoning,omitempty"`
	Images    []ImageRef `json:"images,omitempty"`
}

// ImageRef is the image with this Index in the message that lies Back messages before a reply.
// Counting backwards keeps it true after a compaction.
type ImageRef struct {
	Back  int `json:"back"`
	Index int `json:"index"`
}

// Replay is a provider's own data, such as reasoning, which goes back to it untouched.
type Replay map[string]json.RawMessage

// BoundReasoning is the member of a Replay that is valid only while the history before it is unchanged.
const BoundReasoning = "bound_reasoning"

// Image is a picture for the model to look at.
type Image struct {
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// Call is the model's request to use a tool. Arguments are as it wrote them, valid JSON or not.
type Call struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	Replay    Replay `json:"replay,omitempty"`
}

// ToolSpec tells the model about a tool.
type ToolSpec struct {
	Name        string
	Description string
	Parameters  json.RawMessage
	Grammar     *Grammar
}

// Grammar constrains a tool's only argument, which a model then writes as plain text where its API allows.
type Grammar struct {
	Argument string
	Lark     string
}

// Request is one call of a model.
type Request struct {
	System   string
	Messages []Message
	Tools    []ToolSpec
	// Memo, if set, goes with each request of one conversation, one request at a time.
	Memo *Memo
}

// Memo is where a Model may keep work on a request for the next, which extends it.
type Memo struct{ Value any }

// Delta is an update from a call in progress. Only one field is set, apart from WasText, CallID and Wait.
type Delta struct {
	Text      string
	Reasoning string
	// WasText means that the text so far must be discarded, because it was really this Reasoning.
	WasText bool
	// Call is the name of a tool call that has just begun. CallID is its id, if the server has given that yet.
	Call, CallID string
	// Retry says why the reply restarts, after Wait. All earlier deltas must be discarded.
	Retry string
	Wait  time.Duration
	// Notice is something else that the user should know.
	Notice string
	// Exchange is a request that has succeeded or failed.
	Exchange *Exchange
}

// Exchange is one HTTP request to a model, and its response.
type Exchange struct {
	API setting.API
	// Request is the body in pieces: what leads up to the messages, each message, and the end.
	Request  [][]byte
	Response []byte
	Reply    event.ModelReply
	// AnsweredBy, Usage and Cost are set where the server gave them.
	AnsweredBy string
	Usage      event.Usage
	Cost       *float64
	Err        error

	Started, FirstToken, Ended time.Time
}

// Name says which model a Model is.
type Name struct{ Provider, Model string }

// Model answers requests.
type Model interface {
	Name() Name
	// Profile always has a context window and an edit format. It may query the endpoint.
	Profile(context.Context) Profile
	// Prepare is Profile for a model that is about to be called. It loads the model if that is needed to learn its context window.
	Prepare(context.Context) Profile
	// Stream returns the whole reply. With an error, it returns the text that had arrived and no calls.
	Stream(ctx context.Context, request Request, onDelta func(Delta)) (Message, error)
}

// SmallWindow is the largest context window for which the prompt and the tools are cut down.
const SmallWindow = 16384

// Profile is what is known of a model.
type Profile struct {
	setting.Profile
	// Enlarge tells the user how to get a larger context window.
	Enlarge string
	// LongPrices, if set, apply to a request of more than LongAbove tokens.
	LongPrices *setting.Prices
	LongAbove  int
	// Retires is the day on which the provider withdraws the model, as 2006-01-02, if that is known.
	Retires string
}

// Error is a failed call, with a message that tells the user what to do.
type Error struct {
	Message string
	// Transient is set when the same request may succeed later, after RetryAfter if that is given.
	Transient  bool
	RetryAfter time.Duration
	// RateLimited is set when the account has hit a rate limit.
	RateLimited bool
	// Overflow is set when the request did not fit the model's context window.
	Overflow bool
	// BadKey is set when the provider rejected the key.
	BadKey bool
	// Cause is the underlying error. It may contain the key.
	Cause error
}

func (e *Error) Error() string { return e.Message }
