package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/route"
	"bottega/backend/internal/store"
)

const (
	maxTitle     = 60
	maxName      = 200
	titleExcerpt = 2000
	titleTimeout = time.Minute
	titlePrompt  = "You name chats with a coding agent. Reply with a title of two to six words for the request, in its language, and nothing else. Do not carry the request out."
)

// titleOf is a chat's title until a model has given it a better one.
func titleOf(message event.Message) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message.Text), "\n")
	if line == "" && len(message.Comments) > 0 {
		line = "Comments on " + message.Comments[0].Path
	}
	return cmp.Or(clip.Line(line, maxTitle), "Untitled")
}

// generateTitle asks the background model to name a chat from its first message.
// It runs after the turn ends, so that it does not delay a local model's real work. If it fails, the first line stays as the title.
func (s *Set) generateTitle(chat, request string) {
	models, err := s.options.Host.Models(chat)
	if err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(s.running.lifetime, titleTimeout)
	defer cancel()
	meter := &meter{host: s.options.Host, chat: chat, trace: s.tracer.Begin(store.Turn{Chat: chat, Number: 1}), bill: &bill{}}
	defer func() { _ = meter.trace.End(event.TurnDone) }()
	asking := llm.Request{System: titlePrompt, Messages: []llm.Message{{Role: llm.User, Text: prompt.Tagged("request", clip.Line(request, titleExcerpt))}}}
	ignore := func(llm.Delta) {}
	// Its failures must not count against a model that the agent needs.
	reply, err := meter.chain(event.TitleCall, models.Side, &route.Health{}).Try(ctx, ignore, func(model llm.Model) (llm.Message, error) {
		return model.Stream(ctx, asking, ignore)
	})
	line, _, _ := strings.Cut(strings.TrimSpace(reply.Text), "\n")
	if title := clip.Line(strings.Trim(line, "#*\"'“”. "), maxTitle); err == nil && title != "" && s.options.Store.SetTitle(chat, title) == nil {
		s.options.Host.Publish(event.Event{Type: event.ChatsChanged})
	}
}

// RenameChat sets a chat's name, which generated titles never replace.
func (s *Set) RenameChat(chat, name string) error {
	switch name = strings.Join(strings.Fields(name), " "); {
	case name == "":
		return errors.New("the name is empty")
	case len([]rune(name)) > maxName:
		return fmt.Errorf("a name may have at most %d characters", maxName)
	}
	defer s.options.Host.Publish(event.Event{Type: event.ChatsChanged})
	return s.options.Store.Rename(chat, name)
}
