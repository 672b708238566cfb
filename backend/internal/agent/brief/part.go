// Package brief works out what to tell a model about the project: its state, its rules, and what a message mentions.
// What the model already knows is read from the history, so a part is sent again only if it changed or was dropped by a
// summary or an edited message.
package brief

import (
	"fmt"
	"slices"
	"strings"

	"bottega/backend/escape"
	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/llm"
)

// Part is one tagged piece of context. A later part with the same tag and path replaces an earlier one.
type Part struct {
	tag, path, body string
	// with are the parts that are always sent together with this one.
	with []Part
}

func (p Part) head() string {
	if p.path == "" {
		return "<" + p.tag + ">\n"
	}
	return fmt.Sprintf("<%s path=%q>\n", p.tag, escape.Tags(p.path, ""))
}

// String escapes the body, so that it cannot close its own tag or pose as another part, a reminder or the user.
func (p Part) String() string {
	body := escape.Tags(prompt.Defuse(strings.TrimRight(p.body, "\n")), p.tag+">", p.tag+" ")
	if body == "" {
		body = "(empty)"
	}
	return p.head() + body + "\n</" + p.tag + ">"
}

// ContextUpdate is what is being added to a history.
type ContextUpdate struct {
	History []llm.Message
	told    []string
}

// Unsent returns the parts that the model does not have yet. An empty part is sent only if it replaces another.
func (u *ContextUpdate) Unsent(parts ...Part) (texts []string) {
	for _, part := range parts {
		latest, found := u.latest(part.head())
		if text := part.String(); !strings.HasPrefix(latest, text) && (found || part.body != "") {
			u.told = append(u.told, text)
			texts = append(append(texts, text), u.Unsent(part.with...)...)
		}
	}
	return texts
}

// latest returns the most recently sent text that starts with head.
func (u *ContextUpdate) latest(head string) (text string, found bool) {
	for _, told := range slices.Backward(u.told) {
		if strings.HasPrefix(told, head) {
			return told, true
		}
	}
	for _, message := range slices.Backward(u.History) {
		if message.Role != llm.User {
			continue
		}
		if at := strings.LastIndex(message.Text, head); at >= 0 {
			return message.Text[at:], true
		}
	}
	return "", false
}

// list keeps each entry on a line of its own and free of tags, whatever characters it holds.
func list(entries []string, limit int) string {
	var lines []string
	for _, entry := range entries[:min(len(entries), limit)] {
		lines = append(lines, prompt.Name(entry))
	}
	if len(entries) > limit {
		lines = append(lines, fmt.Sprintf("... and %d more", len(entries)-limit))
	}
	return strings.Join(lines, "\n")
}
