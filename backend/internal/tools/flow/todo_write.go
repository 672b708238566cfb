package flow

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/llm"
)

//go:embed todo_write.md
var todoWriteDescription string

const (
	maxTodos    = 100
	maxTodoText = 500
)

var todoStatuses = []event.TodoStatus{event.TodoPending, event.TodoInProgress, event.TodoCompleted, event.TodoCancelled}

type todoWriteArguments struct {
	Todos []todoChange `json:"todos"`
	Merge bool         `json:"merge" jsonschema:"True updates by id; false replaces the list."`
}

type todoChange struct {
	ID      string           `json:"id"`
	Content string           `json:"content,omitempty"`
	Status  event.TodoStatus `json:"status" jsonschema:"pending, in_progress, completed or cancelled."`
}

// TodoWrite makes the tool that keeps the checklist. current returns the list in the view of its last call.
func TodoWrite(current func() []event.Todo) tool.Tool {
	return tool.Define("TodoWrite", todoWriteDescription, func(args todoWriteArguments) (tool.Call, error) {
		var todos []event.Todo
		if args.Merge {
			todos = slices.Clone(current())
		}
		todos, err := applyTodos(todos, args.Todos)
		return tool.Call{Run: func(context.Context, func(event.ToolView)) (tool.Result, error) {
			list := listTodos(todos)
			return tool.Result{Text: list, Keep: llm.Keep{Todos: list}, View: event.ToolView{Kind: event.TodoView, Todos: todos}}, nil
		}}, err
	})
}

func applyTodos(todos []event.Todo, changes []todoChange) ([]event.Todo, error) {
	for n, change := range changes {
		if slices.ContainsFunc(changes[:n], func(other todoChange) bool { return other.ID == change.ID }) {
			return nil, fmt.Errorf("two todos have the id %q. Give each its own", change.ID)
		}
		at := slices.IndexFunc(todos, func(todo event.Todo) bool { return todo.ID == change.ID })
		if at < 0 {
			at, todos = len(todos), append(todos, event.Todo{ID: change.ID, Status: event.TodoPending})
		}
		todo := &todos[at]
		todo.Content, todo.Status = cmp.Or(strings.TrimSpace(change.Content), todo.Content), cmp.Or(change.Status, todo.Status)
		switch {
		case todo.ID == "":
			return nil, errors.New("a todo has no id. Give each one")
		case todo.Content == "":
			return nil, fmt.Errorf("todo %q is new, so it needs content", todo.ID)
		case !slices.Contains(todoStatuses, todo.Status):
			return nil, fmt.Errorf("%q is not a status. Use one of %v", todo.Status, todoStatuses)
		case len(todos) > maxTodos || len(todo.ID)+len(todo.Content) > maxTodoText:
			return nil, fmt.Errorf("the list can have at most %d todos of %d bytes each. Shorten it", maxTodos, maxTodoText)
		}
	}
	return todos, nil
}

func listTodos(todos []event.Todo) string {
	lines := make([]string, len(todos))
	for n, todo := range todos {
		lines[n] = fmt.Sprintf("- [%s] %s (id: %s)", todo.Status, todo.Content, todo.ID)
	}
	return cmp.Or(strings.Join(lines, "\n"), "The list is empty.")
}
