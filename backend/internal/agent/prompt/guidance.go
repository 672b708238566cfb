package prompt

import (
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
)

// ModeLead opens the guidance of every mode.
const ModeLead = "You are now in "

// Mode tells the model how to work in a mode. It goes in a reminder, so that the system prompt stays the same.
func Mode(mode event.Mode) string {
	return ModeLead + mode.Title() + " mode. " + read("modes/"+string(mode))
}

// Role is the instructions of a built-in type of subagent.
func Role(name string) string { return read("roles/" + name) }

// Subagent is the system prompt of a subagent with these instructions, which come last and word for word.
// Of the full prompt it has only what concerns its tools.
func Subagent(role string, brief bool, edits setting.EditFormat, tools []string) string {
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(tools, name) })
	}
	shared := join("brief/", []string{"safety"})
	if !brief {
		order := []string{"system-communication", "safety", "tool_calling"}
		if has("EditNotebook") { // a subagent that only runs commands still has an edit tool, for typing into terminals
			order = append(order, "making_code_changes")
		}
		if has("Shell") && has("ApplyPatch", "Write") {
			order = append(order, "terminal_files_information")
		}
		if has("CallMcpTool") {
			order = append(order, "mcp_file_system")
		}
		shared = join("sections/", order)
	}
	return strings.Join([]string{Tagged("identity", Role("subagent")), Reword(shared, edits), Tagged("role", role)}, "\n\n")
}
