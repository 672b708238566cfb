package prompt

import "bottega/backend/escape"

// trustedTags are those in which the model hears from the user and from Bottega.
var trustedTags = []string{
	"system_reminder", "system-reminder", "user_query", "review_comments", "invoked_", "project_rule", "user_rule",
	"rules_and_skills", "relevant_skill", "git_state", "mcp_servers", "project_files", "open_files", "editor_cursor", "linter_errors",
}

// Defuse keeps text from files, commands and servers from opening or closing a tag that the model trusts.
func Defuse(text string) string { return escape.Tags(text, trustedTags...) }

// Name keeps the name of a file or a branch on one line, and from holding any tag.
func Name(name string) string { return escape.Tags(escape.Line(name), "") }
