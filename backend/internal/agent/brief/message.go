package brief

import (
	"context"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent"
	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/llm"
)

// Compose makes the message that follows a history: what is new, what the user named, and then their words.
func (s Source) Compose(ctx context.Context, history []llm.Message, message event.Message, named Expansion, reminders []string) llm.Message {
	update := ContextUpdate{History: history}
	parts := s.Setting(ctx)
	if len(history) == 0 {
		parts = slices.Insert(parts, 1, s.listing())
	}
	s.warnOfLateServices(history, parts)
	setting, editorParts := update.Unsent(parts...), update.Unsent(s.editorParts(message.Editor)...)
	var keep llm.Keep
	if len(history) == 0 {
		keep.Setting = join(setting)
	} else if changes := slices.Concat(setting, editorParts); len(changes) > 0 {
		editorParts = []string{agent.Remind([]string{join(changes)})}
	}
	rules := update.Unsent(append(named.Rules, s.Touched(named.Files)...)...)
	var orders, contents []string
	for _, order := range named.SlashCommands {
		orders, contents = append(orders, order.String()), append(contents, update.Unsent(order.with...)...)
	}
	for _, content := range named.Contents {
		contents = append(contents, content.String())
	}
	keep.Requests = []string{join(append(orders, prompt.Request(message)))}
	text := prompt.User(message, keep.Setting, join(editorParts), agent.Remind(reminders), join(rules), join(contents), join(orders))
	return llm.Message{Role: llm.User, Text: text, Images: named.Images, Keep: keep}
}

func join(texts []string) string { return strings.Join(texts, "\n\n") }
