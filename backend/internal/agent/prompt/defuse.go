package prompt

import "bottega/backend/escape"

// trustedTags are the tags that mark text from the user or from Bottega.
var trustedTags = []string{
	"system_reminder", "system-reminder", "user_query", "review_comments", "invoked_", "project_rule", "user_rule",
	"rules_and_skills", "relevant_skill", "git_state", "mcp_servers", "project_files", "open_files", "editor_cursor", "linter_errors",
}

// Defuse keeps text from files, commands and servers from opening or closing a tag that the model trusts.
func Defuse(text string) string { return escape.Tags(text, trustedTags...) }

// Name escapes line breaks and tags in a file or branch name.
func Name(name string) string { return escape.Tags(escape.Line(name), "") }
