package engine

import (
	"context"
	"fmt"
	"path/filepath"

	"bottega/backend/event"
	"bottega/backend/internal/agent/brief"
	"bottega/backend/internal/agent/inline"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/ignore"
)

// InlineEdit asks the agent's chain for new lines, and publishes the reply as it arrives. It changes no file.
func (w *Workspace) InlineEdit(ctx context.Context, edit event.InlineEdit) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer w.editor.stops.Delete(edit.ID)
	defer context.AfterFunc(w.editor.stopOf(edit.ID).stopped, cancel)()
	abs, err := w.showable(edit.Path)
	if err != nil {
		return "", err
	}
	host := chatHost{w}
	models, err := host.Models(edit.Chat)
	if err != nil {
		return "", err
	}
	rules := new(brief.Telling).News(host.Brief().Touched([]string{abs})...)
	call := aside{
		chat: edit.Chat, purpose: event.InlineCall, models: models.Agent,
		request: func(profile llm.Profile) (llm.Request, error) { return inline.Request(edit, rules, profile.Window) },
	}
	reply, err := w.callAside(ctx, call, func(delta llm.Delta) {
		if delta.Text != "" {
			w.bus.publish(event.Event{Type: event.InlineEditDelta, ItemID: edit.ID, Text: delta.Text})
		} else if delta.Retry != "" || delta.WasText {
			w.bus.publish(event.Event{Type: event.InlineEditRetried, ItemID: edit.ID, Text: delta.Retry})
		}
	})
	if err != nil {
		return "", err
	}
	return inline.Proposal(reply, edit.Lines)
}

// StopInlineEdit ends an inline edit, even if this call has overtaken the one that starts it.
func (w *Workspace) StopInlineEdit(id int) { w.editor.stopOf(id).stop() }

type inlineStop struct {
	stopped context.Context
	stop    context.CancelFunc
}

func (e editing) stopOf(id int) inlineStop {
	var fresh inlineStop
	fresh.stopped, fresh.stop = context.WithCancel(context.Background())
	found, _ := e.stops.LoadOrStore(id, fresh)
	return found.(inlineStop)
}

// AttachSelection stores selected text for a message to carry, under the name of its place.
func (w *Workspace) AttachSelection(cursor event.Cursor) (event.Upload, error) {
	if _, err := w.showable(cursor.Path); err != nil {
		return event.Upload{}, err
	}
	name := fmt.Sprintf("%s:%d", cursor.Path, cursor.StartLine)
	if cursor.EndLine > cursor.StartLine {
		name += fmt.Sprintf("-%d", cursor.EndLine)
	}
	return w.Upload(name, []byte(cursor.Selection))
}

// showable resolves the path of a file whose text is about to go to a model, and refuses a hidden one.
func (w *Workspace) showable(path string) (string, error) {
	abs, err := w.files.Resolve(path)
	if err != nil {
		return "", err
	}
	hiding := w.files.HidingRules()
	if hiding.Hidden(abs, false) || hiding.Hidden(w.files.Abs(path), false) || workspace.WithinAny(w.guard.gate.Private, abs) {
		return "", fmt.Errorf("%s is hidden from models, by %s or because such files hold secrets", filepath.Base(path), ignore.HidingFileName)
	}
	return abs, nil
}
