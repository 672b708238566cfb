// Package claudetools says what one of our tool calls would be in Claude Code, so that the hooks,
// permission rules and subagent limits written for that apply to it.
package claudetools

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/llm"
)

// Input is a call's arguments by name.
type Input = map[string]any

// Use is a call of one of Claude Code's tools.
type Use struct {
	// Names are those that it answers to, its own first.
	Names []string
	Input Input
	// Subject is the command, the host or the type of subagent, and Path the file, that a rule can name.
	Subject, Path string
	// Writes is set when it changes Path.
	Writes bool
	// ours gives our name for an argument of Input. It is nil unless the use is the whole call.
	ours map[string]string
}

// counterparts give, for one of our tools, the names in Claude Code and the arguments that differ there.
var counterparts = map[string]struct {
	names     string
	arguments map[string]string
}{
	"Shell":            {"Bash PowerShell", nil},
	"Read":             {"Read NotebookRead", map[string]string{"file_path": "path"}},
	"Write":            {"Write", map[string]string{"file_path": "path", "content": "contents"}},
	"StrReplace":       {"Edit MultiEdit", map[string]string{"file_path": "path"}},
	"EditNotebook":     {"NotebookEdit", map[string]string{"notebook_path": "target_notebook", "new_source": "new_string"}},
	"Glob":             {"Glob LS", map[string]string{"pattern": "glob_pattern", "path": "target_directory"}},
	"SemanticSearch":   {"SemanticSearch Grep", nil},
	"ReadLints":        {"ReadLints LSP mcp__ide__getDiagnostics", nil},
	"Symbol":           {"Symbol LSP", nil},
	"WebSearch":        {"WebSearch", map[string]string{"query": "search_term"}},
	"Task":             {"Agent Task", nil},
	"AskQuestion":      {"AskUserQuestion", nil},
	"FetchMcpResource": {"ReadMcpResourceTool", nil},
}

func namesOf(ours string) []string {
	if known, found := counterparts[ours]; found {
		return strings.Fields(known.names)
	}
	return []string{ours}
}

// InputOf returns a call's arguments, which the tool has already understood.
func InputOf(call llm.Call) Input {
	input := Input{}
	_ = json.Unmarshal([]byte(call.Arguments), &input) // another agent's call may have none
	return input
}

// Uses returns all that a call does. A patch is a use for each hunk, and typing into a terminal is a command.
func Uses(call llm.Call, effects tool.Effects) (uses []Use) {
	switch {
	case effects.Mcp.Acts():
		use := Use{Names: []string{"mcp__" + effects.Mcp.Server + "__" + effects.Mcp.Tool}, ours: map[string]string{}}
		use.Input = InputOf(llm.Call{Arguments: effects.Mcp.Arguments})
		return []Use{use}
	case effects.Terminal != "":
		return []Use{command(effects.Command)}
	case call.Name != "ApplyPatch" && call.Name != "Delete":
		uses = append(uses, whole(call, effects))
		if uses[0].Writes {
			return uses
		}
	}
	for _, path := range effects.Writes {
		edits := effects.EditsOf(path)
		if len(edits) == 0 { // a write with no declared edits, such as an image or a download
			edits = []tool.Edit{{Whole: true}}
		}
		for _, edit := range edits {
			uses = append(uses, change(path, edit)...)
		}
	}
	return uses
}

func command(line string) Use {
	return Use{Names: namesOf("Shell"), Input: Input{"command": line}, Subject: line}
}

// change counts a deletion as both an rm and a write, since Claude Code has no tool for it and a guard may expect either.
func change(path string, edit tool.Edit) []Use {
	use := Use{Names: namesOf("Write"), Input: Input{"file_path": path, "content": edit.New}, Path: path, Writes: true}
	switch {
	case edit.Deletes:
		use.Names = slices.Concat(use.Names, namesOf("StrReplace"), []string{"Delete"})
		return []Use{command("rm '" + strings.ReplaceAll(path, "'", `'\''`) + "'"), use}
	case !edit.Whole:
		use.Names, use.Input = namesOf("StrReplace"), Input{"file_path": path, "old_string": edit.Old, "new_string": edit.New}
	}
	return []Use{use}
}

func whole(call llm.Call, effects tool.Effects) Use {
	use := Use{Names: namesOf(call.Name), Input: InputOf(call), Subject: effects.Command, ours: map[string]string{}}
	maps.Copy(use.ours, counterparts[call.Name].arguments)
	for theirs, ours := range use.ours {
		if value, given := use.Input[ours]; given {
			delete(use.Input, ours)
			use.Input[theirs] = value
		}
	}
	if use.Writes = slices.Contains(editors, call.Name) && len(effects.Writes) > 0; use.Writes {
		use.Path = effects.Writes[0]
	} else if len(effects.Reads) > 0 {
		use.Path = effects.Reads[0]
	}
	for _, name := range []string{"file_path", "notebook_path"} { // always absolute in Claude Code
		if use.ours[name] != "" && use.Path != "" {
			use.Input[name] = use.Path
		}
	}
	if effects.Web != nil {
		use.Subject = effects.Web.Site.Host
	} else if effects.Delegates {
		use.Subject, _ = use.Input["subagent_type"].(string)
	}
	return use
}

// editors change one file, which their arguments name.
var editors = []string{"Write", "StrReplace", "EditNotebook"}

// Ours gives changed arguments the names and the place that they have in our call.
// It reports false for a use that is only a part of a call, such as a hunk.
func (u Use) Ours(changed Input) (Input, bool) {
	if strings.HasPrefix(u.Names[0], "mcp__") {
		arguments := Input{}
		maps.Copy(arguments, u.Input)
		maps.Copy(arguments, changed)
		return Input{"arguments": arguments}, true
	}
	renamed := Input{}
	for name, value := range changed {
		if ours := u.ours[name]; ours != "" {
			name = ours
		}
		renamed[name] = value
	}
	return renamed, u.ours != nil
}
