package engine

import (
	"context"
	"errors"

	"bottega/backend/event"
	"bottega/backend/internal/chat"
)

// NewChatID names a chat that its first message will create.
func NewChatID() string { return chat.NewID() }

// Chats lists the chats, the latest first.
func (w *Workspace) Chats() ([]event.Chat, error) { return w.chats.List() }

// Transcript is a chat as the user sees it.
func (w *Workspace) Transcript(chat string) (event.Transcript, error) {
	return w.chats.Transcript(chat)
}

// TranscriptEnd is the last count items of a chat, or more to take in one that waits for the user.
func (w *Workspace) TranscriptEnd(chat string, count int) (event.Transcript, error) {
	return w.chats.TranscriptEnd(chat, max(0, count))
}

// Send starts a turn, which ends with a TurnEnded event. In the window, a message to a running chat
// is queued for its next step. After an error nothing was stored.
func (w *Workspace) Send(chat string, message event.Message) error {
	return w.chats.Send(chat, message)
}

// Resend takes back the agent's changes from a turn onward, and runs message in that turn's place.
// Without force, a conflict with the user's own edits stops it before anything has changed.
func (w *Workspace) Resend(ctx context.Context, chat string, turn int, message event.Message, force bool) error {
	return w.chats.Resend(chat, turn, message, func() error {
		plan, err := w.PlanRestore(ctx, chat, turn)
		if err != nil {
			return err
		}
		for _, file := range plan.Files {
			if file.Conflict && !force {
				return errors.New("restoring would discard your own edit in " + file.Path)
			}
		}
		restored, err := w.restore(ctx, chat, turn, force)
		if err != nil {
			return err
		}
		if len(restored.Refused) > 0 {
			return errors.New(restored.Refused[0].Message)
		}
		checkpoint, err := w.checkpoint(chat, turn)
		if err != nil {
			return err
		}
		return w.review.RewindNotices(chat, checkpoint)
	})
}

// Resume takes up a chat's last turn again, after it failed or was stopped.
func (w *Workspace) Resume(chat string) error { return w.chats.Resume(chat) }

// Compact summarises a chat for the model now. It ends with a TurnEnded event.
func (w *Workspace) Compact(chat string) error { return w.chats.Compact(chat) }

// Stop ends a chat's turn, and returns once it has ended.
func (w *Workspace) Stop(chat string) { w.chats.Stop(chat) }

// DeleteChat removes a chat. Its changes stay in review.
func (w *Workspace) DeleteChat(chat string) error { return w.chats.Delete(chat) }

// RenameChat gives a chat the user's name for it.
func (w *Workspace) RenameChat(chat, name string) error { return w.chats.Rename(chat, name) }

// SearchChats lists the chats that hold every word of a query, the latest first.
func (w *Workspace) SearchChats(query string) ([]event.Chat, error) { return w.chats.Search(query) }

// ChatMarkdown is a chat as a document.
func (w *Workspace) ChatMarkdown(chat string) (string, error) { return w.chats.Markdown(chat) }

// Mode is a chat's mode.
func (w *Workspace) Mode(chat string) (event.Mode, error) { return w.store.Mode(chat) }

// SetMode is the user's choice of a chat's mode, before its first turn, between turns or during one.
func (w *Workspace) SetMode(chat string, mode event.Mode) error { return w.chats.SetMode(chat, mode) }

// Choose answers the form that an item shows.
func (w *Workspace) Choose(chat string, item int, choices []event.Choice) error {
	return w.chats.Choose(chat, item, choices)
}

// Queue lists the messages that a chat's agent has not yet read.
func (w *Workspace) Queue(chat string) ([]event.Queued, error) { return w.store.Queue(chat) }

// Unqueue takes a message back, unless the agent has read it.
func (w *Workspace) Unqueue(chat string, id int64) error { return w.chats.Unqueue(chat, id) }

// SendQueued starts a turn with a message that an earlier one left in the queue.
func (w *Workspace) SendQueued(chat string, id int64) error { return w.chats.SendQueued(chat, id) }
