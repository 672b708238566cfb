package engine

import (
	"fmt"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/chat"
)

// chatHost is the workspace as its chats see it.
type chatHost struct{ *Workspace }

func (h chatHost) Models(id string) (chat.Models, error) {
	if err := h.files.Check(); err != nil {
		return chat.Models{}, err
	}
	choice, err := h.modelChoice(id)
	if err != nil {
		return chat.Models{}, err
	}
	roster := h.home.roster()
	models, err := roster.chains(choice)
	// The window has a bar for these.
	if err == nil && h.options.Purpose == ForRun {
		for _, fault := range roster.Faults {
			h.guard.warn(fmt.Sprintf("%s, line %d: %s", roster.File, fault.Line, fault.Message))
		}
	}
	for _, key := range append(roster.allKeys(), h.home.searchKeys()...) {
		h.noteKey(key)
	}
	return models, err
}

func (h chatHost) Reminders(chat string) []string {
	// Notices that cannot be read now stay untaken, and go with a later request.
	decisions, _ := h.review.TakeNotices(chat)
	return slices.Concat(decisions, h.othersChanges(chat), h.terminals.Session(chat).TakeNotices(), h.lintReminders(chat), h.mcpReminders(chat))
}

func (h chatHost) TakeShellIsNew(chat string) bool { return h.terminals.Session(chat).TakeIsNew() }

func (h chatHost) Checkpoint(chat string) (int64, error) { return h.review.Checkpoint(chat) }
func (h chatHost) TurnEnded(chat string)                 { h.review.EndTurn(chat) }
func (h chatHost) Publish(e event.Event)                 { h.bus.publish(e) }
func (h chatHost) Seq() int64                            { return h.bus.seq() }

func (h chatHost) Checkout(string) chat.Checkout { return h }
func (h chatHost) Attended() bool                { return h.options.Purpose == ForWindow }
