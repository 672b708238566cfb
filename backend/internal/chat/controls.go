package chat

import (
	"context"

	"bottega/backend/event"
	"bottega/backend/internal/agent/brief"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/store"
)

// Scope is the turn for which tools are made.
type Scope struct {
	store.Turn
	// Owner is the chat under which changes are journalled: a subagent's parent, or the chat itself.
	Owner string
	// FirstDay is the date on which the chat began. A tool's description may name it, and so stay the same.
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
	// Await waits for the answers to the form that the running call shows. It is nil when nobody is there.
	Await    func(context.Context) ([]event.Choice, error)
	Delegate func(context.Context, tool.Task, func(agent event.Subagent, pictures []string)) (string, error)
}

func (t *turn) tools() []tool.Tool {
	scope := Scope{Turn: t.id, Owner: t.root().id.Chat, FirstDay: brief.FirstDay(t.loop.History)}
	scope.ReadOnly = func() bool { return t.rights().Mode.ReadOnly() }
	if t.subagent != nil {
		scope.Browses = t.subagent.kind.browses
		return t.subagent.kind.choose(t.checkout.Tools(scope))
	}
	scope.Controls = &Controls{Enter: func(mode event.Mode) error { return t.enter(mode, false) }, Todos: t.todos, Delegate: t.delegate}
	if t.Host.Attended() {
		scope.Controls.Await = t.awaitChoices
	}
	return t.checkout.Tools(scope)
}

// todos come from the transcript, so that editing a message takes the list back with it.
func (t *turn) todos() []event.Todo {
	item, found := t.transcript.last(func(item event.Item) bool { return item.Tool != nil && item.Tool.View.Kind == event.TodoView })
	if !found {
		return nil
	}
	return item.Tool.View.Todos
}

func (t *turn) awaitChoices(ctx context.Context) ([]event.Choice, error) {
	form, _ := t.transcript.last(func(item event.Item) bool { return item.Tool != nil && item.Tool.Status == event.CallRunning })
	answer, err := (&card{turn: t, id: form.ID, call: llm.Call{Name: form.Tool.Name}}).await(ctx, form.Tool.View, nil)
	return answer.choices, err
}
