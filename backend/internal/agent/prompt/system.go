// Package prompt writes what the model is told: the system prompt, and the context around the user's words.
package prompt

import (
	"embed"
	"strings"

	"bottega/backend/internal/config/setting"
)

//go:embed sections/*.md brief/*.md modes/*.md roles/*.md
var sections embed.FS

// Each of these is a file, in sections/ or in brief/, and the tag around it.
var (
	fullOrder = []string{
		"identity", "persistence", "system-communication", "safety", "tool_calling", "making_code_changes",
		"terminal_files_information", "task_management", "mcp_file_system", "mode_selection",
		"user_updates_spec", "tone_and_style", "markdown_spec", "citing_code",
	}
	briefOrder = []string{"identity", "safety", "tool_calling"}
)

// System returns the system prompt, shortened if brief is set for a small context window.
// It depends only on its arguments, so that providers can cache it.
func System(brief bool, edits setting.EditFormat) string {
	folder, order := "sections/", fullOrder
	if brief {
		folder, order = "brief/", briefOrder
	}
	return Reword(join(folder, order), edits)
}

func join(folder string, names []string) string {
	var parts []string
	for _, name := range names {
		parts = append(parts, Tagged(name, read(folder+name)))
	}
	return strings.Join(parts, "\n\n")
}

func read(name string) string {
	text, err := sections.ReadFile(name + ".md")
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Reword adapts a text that mentions ApplyPatch to the tools of another edit format.
func Reword(text string, edits setting.EditFormat) string {
	if edits != setting.ReplaceEdits {
		return text
	}
	return strings.NewReplacer(
		"ApplyPatch to update the file with a hunk of added lines only", "Write on the file",
		"ApplyPatch to edit", "StrReplace and Write to edit",
		"ApplyPatch", "Write",
	).Replace(text)
}

// Tagged puts text between the lines of a tag.
func Tagged(tag, text string) string {
	return "<" + tag + ">\n" + strings.TrimRight(text, "\r\n") + "\n</" + tag + ">"
}
