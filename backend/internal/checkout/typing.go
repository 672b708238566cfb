package checkout

import (
	"context"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/review"
	"bottega/backend/internal/terminal"
)

// terminalInput is the terminals as a chat's file tools see them. A line typed at a prompt is a command
// like any other, so what it changes goes to review.
type terminalInput struct {
	*terminal.Set
	host *host
	chat string
}

func (t terminalInput) Type(id, text string) error {
	list := t.List()
	at := slices.IndexFunc(list, func(other event.Terminal) bool { return other.ID == id })
	_, tracked := t.host.typed.Load(id)
	if at < 0 || tracked || (list[at].Chat != "" && isBusy(list[at])) {
		return t.Set.Type(id, text)
	}
	traced := t.Traced(id)
	command, err := t.host.review.BeginCommand(context.Background(), t.chat, text, traced)
	if err != nil {
		return err
	}
	_, _ = command.Background() // End tries again
	t.host.typed.Store(id, typedCommand{command, list[at].EndedMS})
	if traced {
		err = t.TypeTraced(id, text, command.Observe)
	} else {
		err = t.Set.Type(id, text)
	}
	if err != nil {
		t.host.endTyped(id)
	}
	return err
}

type typedCommand struct {
	*review.Command
	// previousEnd distinguishes this command's end from that of the previous command.
	previousEnd int64
}

func isBusy(t event.Terminal) bool {
	return t.State == event.TerminalRunning || t.State == event.TerminalWaiting
}

func (h *host) terminalChanged(t event.Terminal) {
	if typed, ok := h.typed.Load(t.ID); ok && !isBusy(t) && t.EndedMS != typed.(typedCommand).previousEnd {
		h.endTyped(t.ID)
	}
	h.publish(event.Event{Type: event.TerminalChanged, Terminal: &t})
}

func (h *host) terminalClosed(t event.Terminal) {
	h.endTyped(t.ID)
	h.publish(event.Event{Type: event.TerminalClosed, Terminal: &t})
}

func (h *host) endTyped(id string) {
	if typed, ok := h.typed.LoadAndDelete(id); ok {
		_, _ = typed.(typedCommand).End() // review reconciles a command that it could not end
	}
}
