package editor

import (
	"context"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/agent/inline"
	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
)

// InlineOptions are what an inline edit needs of its checkout.
type InlineOptions struct {
	// Rules returns the rules for a file, or says why no model may see it.
	Rules func(path string) ([]string, error)
	// Ask calls a chat's models outside its turns.
	Ask     func(ctx context.Context, chat string, request func(llm.Profile) (llm.Request, error), onDelta func(llm.Delta)) (llm.Message, error)
	Publish func(event.Event)
	Open    *Open
}

// Inline is the service for inline edits.
type Inline struct {
	options InlineOptions
	// stops holds an inlineStop for each edit, by id.
	stops sync.Map
}

// NewInline makes the service.
func NewInline(options InlineOptions) *Inline { return &Inline{options: options} }

// InlineEdit asks the agent's chain for new lines, and publishes the reply as it arrives. It changes no file.
func (i *Inline) InlineEdit(ctx context.Context, edit editorapi.InlineEdit) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer i.stops.Delete(edit.ID)
	defer context.AfterFunc(i.stopOf(edit.ID).stopped, cancel)()
	rules, err := i.options.Rules(edit.Path)
	if err != nil {
		return "", err
	}
	request := func(profile llm.Profile) (llm.Request, error) { return inline.Request(edit, rules, profile.Window) }
	reply, err := i.options.Ask(ctx, edit.Chat, request, func(delta llm.Delta) {
		if delta.Text != "" {
			i.options.Publish(event.Event{Type: event.InlineEditDelta, ItemID: edit.ID, Text: delta.Text})
		} else if delta.Retry != "" || delta.WasText {
			i.options.Publish(event.Event{Type: event.InlineEditRetried, ItemID: edit.ID, Text: delta.Retry})
		}
	})
	if err != nil {
		return "", err
	}
	return inline.Proposal(reply, edit.Lines)
}

// InlineEditAt is InlineEdit for whole lines of a revision of an open document, which gives Before, Lines and After.
func (i *Inline) InlineEditAt(ctx context.Context, edit editorapi.InlineEdit, revision int, lines lspapi.TextRange) (string, error) {
	text, err := i.options.Open.text(edit.Path, revision)
	if err != nil {
		return "", err
	}
	from := protocol.Offset(text, lines.Start)
	to := max(from, protocol.Offset(text, lines.End))
	edit.Before, edit.Lines, edit.After = text[:from], text[from:to], text[min(to+1, len(text)):]
	return i.InlineEdit(ctx, edit)
}

// StopInlineEdit cancels an inline edit, even if this call arrives before the one that starts it.
func (i *Inline) StopInlineEdit(id int) { i.stopOf(id).stop() }

type inlineStop struct {
	stopped context.Context
	stop    context.CancelFunc
}

func (i *Inline) stopOf(id int) inlineStop {
	var fresh inlineStop
	fresh.stopped, fresh.stop = context.WithCancel(context.Background())
	found, _ := i.stops.LoadOrStore(id, fresh)
	return found.(inlineStop)
}
