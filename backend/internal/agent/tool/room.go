package tool

import "context"

type roomKey struct{}

// WithRoom tells a call that the model's window has room for a result of so many bytes.
func WithRoom(ctx context.Context, bytes int) context.Context {
	return context.WithValue(ctx, roomKey{}, bytes)
}

// PageSize is how many bytes a call should give at most. It leaves a part of the room for notes and reminders.
func PageSize(ctx context.Context) int {
	room, told := ctx.Value(roomKey{}).(int)
	if !told {
		room = MaxResult
	}
	return room - room/8
}
