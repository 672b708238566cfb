package chat

import (
	"slices"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/agent/brief"
	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/llm"
)

// Briefer knows what the model should be told about the project.
type Briefer interface {
	Brief() brief.Source
}

// briefing is what a turn has yet to tell its model.
type briefing struct {
	mu sync.Mutex
	// files have been read or written since the last request.
	files []string
}

// compose makes the user's message as the model reads it, and its item but for the numbers.
func (t *turn) compose(message event.Message, reminders []string) (llm.Message, event.Item, error) {
	source := t.checkout.Brief()
	source.Window = func() int { return t.models.Agent[0].Profile(t.ctx).Window }
	if t.subagent != nil && t.subagent.kind.browses {
		source.Mcp = nil // it has no MCP tools
	}
	var named brief.Expansion
	if t.subagent == nil { // a model wrote a subagent's prompt, and its @path must not get round the gate
		var err error
		if named, err = source.Expand(t.ctx, t.loop.History, message); err != nil {
			return llm.Message{}, event.Item{}, err
		}
	}
	item := event.Item{Kind: event.UserItem, Text: message.Text, Comments: message.Comments}
	if mode := t.rights().Mode; mode.ReadOnly() && t.subagent == nil {
		item.Mode = mode
	}
	if len(named.Mentions) > 0 || len(message.Uploads) > 0 {
		item.Attached = &event.Attached{Mentions: named.Mentions, Uploads: message.Uploads}
	}
	return source.Compose(t.ctx, t.loop.History, message, named, reminders), item, nil
}

// touched is told of each call that is about to run. Calls may run at the same time.
func (t *turn) touched(effects tool.Effects) {
	t.briefing.mu.Lock()
	defer t.briefing.mu.Unlock()
	t.briefing.files = slices.Concat(t.briefing.files, effects.Reads, effects.Writes)
}

// attached gives, before each request, what the calls since the last have brought into play.
func (t *turn) attached() []string {
	t.briefing.mu.Lock()
	files := t.briefing.files
	t.briefing.files = nil
	t.briefing.mu.Unlock()
	telling := brief.Telling{History: t.loop.History}
	return telling.News(t.checkout.Brief().Touched(files)...)
}

// news is what has happened outside the chat. It quotes file names and output.
func (t *turn) news() (notes []string) {
	for _, note := range t.checkout.Reminders(t.id.Chat) {
		notes = append(notes, prompt.Defuse(note))
	}
	return notes
}

// shellNews keeps the model from running a command in a folder that it believes it is still in.
func (t *turn) shellNews() []string {
	ranCommand := func(message llm.Message) bool {
		return slices.ContainsFunc(message.Calls, func(call llm.Call) bool { return tool.SameName(call.Name, "Shell") })
	}
	if t.checkout.TakeShellIsNew(t.id.Chat) && slices.ContainsFunc(t.loop.History, ranCommand) {
		return []string{"Your shell has been started afresh: it is in the workspace root, and your earlier exports and background commands are gone."}
	}
	return nil
}
