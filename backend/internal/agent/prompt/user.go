package prompt

import (
	"fmt"
	"strings"

	"bottega/backend/event"
)

// User puts the user's words last, after their context and any preamble that is not empty.
func User(message event.Message, preambles ...string) string {
	var parts []string
	for _, preamble := range preambles {
		if preamble != "" {
			parts = append(parts, strings.TrimSpace(preamble))
		}
	}
	if len(message.Comments) > 0 {
		parts = append(parts, Tagged("review_comments", comments(message.Comments)))
	}
	query := message.Text
	if strings.TrimSpace(query) == "" {
		query = "Address my review comments."
	}
	return strings.Join(append(parts, Tagged("user_query", query)), "\n\n")
}

// Request is what the user asked for, without its context.
func Request(message event.Message) string {
	return strings.TrimSpace(message.Text + "\n\n" + comments(message.Comments))
}

func comments(all []event.Comment) string {
	var parts []string
	for _, comment := range all {
		place := fmt.Sprintf("%s, line %d", Name(comment.Path), comment.StartLine)
		if comment.EndLine > comment.StartLine {
			place = fmt.Sprintf("%s, lines %d-%d", Name(comment.Path), comment.StartLine, comment.EndLine)
		}
		if comment.Removed {
			place += " (before your change)"
		}
		quoted := "> " + strings.ReplaceAll(Defuse(comment.Code), "\n", "\n> ")
		parts = append(parts, place+":\n"+quoted+"\n"+comment.Text)
	}
	return strings.Join(parts, "\n\n")
}
