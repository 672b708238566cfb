package chat

import (
	"context"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/store"
)

// Scope is the turn for which tools are made.
type Scope struct {
	store.Turn
	// Owner is the chat under which changes are journalled: a subagent's parent, or the chat itself.
	Owner string
	// FirstDay is the date on which the chat began. Tool descriptions use it instead of today's date, so that they never change.
	FirstDay string
	// Browses is set for the subagent that drives a browser.
	Browses bool
	// ReadOnly reports whether the turn may change nothing, as its mode is now.
	ReadOnly func() bool
	// Controls is nil for a subagent.
	Controls *Controls
}

// Controls let tools steer the turn that calls them.
type Controls struct {
	Enter func(event.Mode) error
	Todos func() []event.Todo
	// Await waits for the answers to the form that the running call shows. It is nil if no user is connected.
	Await    func(context.Context) ([]event.Choice, error)
	Delegate func(context.Context, tool.Task, func(agent event.Subagent, pictures []string)) (string, error)
}

func (c *conversation) controls(models Models) *Controls {
	controls := &Controls{Enter: func(mode event.Mode) error { return c.enter(mode, false) }, Todos: c.todos}
	controls.Delegate = func(ctx context.Context, task tool.Task, show func(event.Subagent, []string)) (string, error) {
		return c.delegate(ctx, models, task, show)
	}
	if c.Host.Attended() {
		controls.Await = func(ctx context.Context) ([]event.Choice, error) {
			card := c.reporter.card(tool.CallID(ctx))
			answer, err := card.await(ctx, card.view(), nil)
			return answer.choices, err
		}
	}
	return controls
}

// todos reads the list from the transcript, so that editing a message also reverts the list.
func (c *conversation) todos() []event.Todo {
	item, found := c.transcript.last(func(item event.Item) bool { return item.Tool != nil && item.Tool.View.Kind == event.TodoView })
	if !found {
		return nil
	}
	return item.Tool.View.Todos
}
