package chat

import (
	"context"
	"errors"

	"bottega/backend/event"
	"bottega/backend/internal/llm"
)

// Agent does the work of a running chat, and reports its progress to a Reporter.
// For every Agent, the chat itself manages the queue, checkpoints, transcript and approvals.
type Agent interface {
	// Compose returns the user's message in the form that is added to the history, and its mentions. An error rejects the message.
	Compose(ctx context.Context, history []llm.Message, message event.Message) (llm.Message, []event.Mention, error)
	// Run works until it has a final answer. It is called again in the same turn if a hook adds a follow-up.
	// It may return agent.ErrYielded once Reporter.Yields is true.
	Run(context.Context, Prompt) (answer string, err error)
	// Compact shortens the history, and returns false if it is too short to compact.
	Compact(context.Context, Prompt) (bool, error)
}

// ErrSignIn is wrapped by errors that signing in to the Agent would fix.
var ErrSignIn = errors.New("needs you to sign in")

// Prompt is what an Agent is asked to answer.
type Prompt struct {
	// Turn counts from 1.
	Turn int
	// History is all that has been composed and recorded. In a new turn it ends with the user's message.
	History []llm.Message
	// Resumed is set when the turn is resumed after it failed or was stopped.
	Resumed bool
}
