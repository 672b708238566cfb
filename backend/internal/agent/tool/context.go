package tool

import (
	"cmp"
	"context"
)

// Running is what the loop tells a call while it runs.
type Running struct {
	ID string
	// Room is how many bytes of a result the model's context window has room for.
	Room int
}

type runningKey struct{}

// WithRunning returns the context in which a call runs.
func WithRunning(ctx context.Context, running Running) context.Context {
	return context.WithValue(ctx, runningKey{}, running)
}

// CallID is the id of the call that runs in ctx.
func CallID(ctx context.Context) string { return ctx.Value(runningKey{}).(Running).ID }

// PageSize is how many bytes a call should give at most. It leaves a part of the room for notes and reminders.
func PageSize(ctx context.Context) int {
	running, _ := ctx.Value(runningKey{}).(Running)
	room := cmp.Or(running.Room, MaxResult)
	return room - room/8
}
