package chat

import (
	"context"
	"errors"

	"bottega/backend/event"
	"bottega/backend/internal/llm"
)

// Agent does the work of a running chat, and tells its Reporter what happens meanwhile.
// The chat keeps the queue, the checkpoints, the transcript and the approvals, whichever Agent it drives.
type Agent interface {
	// Compose gives the user's message as it is to join the history, and what it mentions. An error refuses the message.
	Compose(ctx context.Context, history []llm.Message, message event.Message) (llm.Message, []event.Mention, error)
	// Run works until it has a final answer. It runs again for the same turn if a hook follows up.
	// It may return agent.ErrYielded once the Reporter yields.
	Run(context.Context, Prompt) (answer string, err error)
	// Compact shortens the history, and reports false if there was too little of it.
	Compact(context.Context, Prompt) (bool, error)
}

// ErrSignIn is part of an error that signing in to the Agent would end.
var ErrSignIn = errors.New("needs you to sign in")

// Prompt is what an Agent is asked to answer.
type Prompt struct {
	// Turn counts from 1.
	Turn int
	// History is all that has been composed and recorded. In a new turn it ends with the user's message.
	History []llm.Message
	// Resumed is set when the turn is taken up again, after it failed or was stopped.
	Resumed bool
}
