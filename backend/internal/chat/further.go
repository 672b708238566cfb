package chat

import (
	"context"
	"errors"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
)

// further is the questions that a call asks while it runs. Its card shows one at a time.
type further struct {
	mu       sync.Mutex
	refusals []error
}

// PermitMore leaves the hooks out: they have seen the call, and its arguments are all that they are told.
func (c *card) PermitMore(ctx context.Context, effects tool.Effects) error {
	c.further.mu.Lock()
	defer c.further.mu.Unlock()
	verdict := c.turn.checkout.Judge(ctx, c.turn.rights(), effects)
	err := verdict.Refusal
	if err == nil && verdict.Question != nil {
		shown, _ := c.turn.transcript.last(func(item event.Item) bool { return item.ID == c.id })
		err = c.ask(ctx, shown.Tool.View, verdict.Question)
	}
	if err != nil && ctx.Err() == nil {
		c.further.refusals = append(c.further.refusals, err)
	}
	return err
}

// caused reports whether a call failed because one of its questions was refused.
func (f *further) caused(err error) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, refusal := range f.refusals {
		if errors.Is(err, refusal) {
			return true
		}
	}
	return false
}
