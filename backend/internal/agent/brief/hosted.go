package brief

import (
	"bottega/backend/event"
	"bottega/backend/internal/agent"
	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/llm"
)

// ComposeHosted is Compose for another agent, which finds the project's state and rules by itself.
// It gets only what the message names, the user's selection and the reminders.
func (s Source) ComposeHosted(history []llm.Message, message event.Message, named Expansion, reminders []string) llm.Message {
	update := ContextUpdate{History: history}
	parts := update.Unsent(named.Rules...)
	if message.Editor != nil {
		parts = append(parts, update.Unsent(s.cursor(message.Editor.Cursor))...)
	}
	for _, content := range named.Contents {
		parts = append(parts, content.String())
	}
	for _, order := range named.SlashCommands {
		parts = append(append(parts, update.Unsent(order.with...)...), order.String())
	}
	composed := llm.Message{Role: llm.User, Text: message.Text, Images: named.Images, Keep: llm.Keep{Requests: []string{prompt.Request(message)}}}
	if len(parts)+len(reminders)+len(message.Comments) > 0 {
		composed.Text = prompt.User(message, agent.Remind(reminders), join(parts))
	}
	return composed
}
