package project

import (
	"context"
	"errors"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/checkout"
	"bottega/backend/internal/review/reviewapi"
)

// Chats is the service for chats. It adds to chat.Set what needs the chat's checkout.
type Chats struct {
	*chat.Set
	project *Project
}

// NewChatID returns the ID for a new chat, which is created by its first message.
func (*Chats) NewChatID() string { return chat.NewID() }

// Resend reverts the agent's changes from a turn onward, and runs message in that turn's place.
// Without force, a conflict with the user's own edits stops it before anything has changed.
func (c *Chats) Resend(ctx context.Context, chat string, turn int, message event.Message, force bool) error {
	return c.Set.Resend(chat, turn, message, func() error {
		plan, err := c.PlanRestore(ctx, chat, turn)
		if err != nil {
			return err
		}
		for _, file := range plan.Files {
			if file.Conflict && !force {
				return errors.New("restoring would discard your own edit in " + file.Path)
			}
		}
		restored, err := c.restore(ctx, chat, turn, force)
		if err != nil {
			return err
		}
		if len(restored.Refused) > 0 {
			return errors.New(restored.Refused[0].Message)
		}
		in, checkpoint, err := c.checkpoint(chat, turn)
		if err != nil {
			return err
		}
		return in.Review().RewindNotices(chat, checkpoint)
	})
}

// PlanRestore says what Restore would do.
func (c *Chats) PlanRestore(ctx context.Context, chat string, turn int) (reviewapi.RestorePlan, error) {
	in, checkpoint, err := c.checkpoint(chat, turn)
	if err != nil {
		return reviewapi.RestorePlan{}, err
	}
	return in.Review().PlanRestore(ctx, chat, checkpoint)
}

// Restore reverts a chat's changes from a turn onward, accepted or not. Turn 0 is the last.
func (c *Chats) Restore(ctx context.Context, chat string, turn int, force bool) (restored reviewapi.Decided, err error) {
	err = c.WhileIdle(chat, func() error {
		restored, err = c.restore(ctx, chat, turn, force)
		return err
	})
	return restored, err
}

func (c *Chats) restore(ctx context.Context, chat string, turn int, force bool) (reviewapi.Decided, error) {
	in, checkpoint, err := c.checkpoint(chat, turn)
	if err != nil {
		return reviewapi.Decided{}, err
	}
	return in.Restore(ctx, chat, checkpoint, force)
}

// checkpoint returns the checkout in which a turn ran, and its place in the journal there.
func (c *Chats) checkpoint(chat string, turn int) (in *checkout.Checkout, id int64, err error) {
	if turn == 0 {
		if turn, err = c.project.Shared.Store.Turns(chat); err != nil {
			return nil, 0, err
		}
	}
	if id, err = c.project.Shared.Store.Checkpoint(chat, turn); err != nil {
		return nil, 0, err
	} else if id == 0 {
		return nil, 0, errors.New("that message ran in another checkout, so there are no files to restore here")
	}
	in, err = c.project.checkoutOf(chat)
	return in, id, err
}

// Activity lists the turns and commands that closing the project would interrupt.
func (c *Chats) Activity() (running []string) {
	chats, _ := c.Chats() // a list that cannot be read must not keep the user from quitting
	for _, chat := range chats {
		if chat.Running {
			running = append(running, "Chat: "+chat.Title)
		}
	}
	for _, open := range c.project.openCheckouts() {
		for _, terminal := range open.Terminals.BusyTerminals() {
			running = append(running, "Terminal: "+terminal.Command)
		}
	}
	for _, name := range c.project.settingUp() {
		running = append(running, "Setup of the worktree "+name)
	}
	return slices.Compact(running)
}
