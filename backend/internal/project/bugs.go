package project

import (
	"context"

	"bottega/backend/internal/chat"
)

// FindBugs starts a read-only subagent that examines the chat's pending changes, or the branch since base.
// It returns once the findings are stored.
func (c *Chats) FindBugs(ctx context.Context, id, base string) error {
	in, err := c.project.checkoutOf(id)
	if err != nil {
		return err
	}
	search, err := in.BugSearch(ctx, base)
	if err != nil {
		return err
	}
	return chat.Inspect(ctx, c.Set, id, search)
}
