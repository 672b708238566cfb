package rules

import (
	"path/filepath"

	"bottega/backend/event"
	"bottega/backend/internal/workspace"
)

// unread are the files of other tools that a project may have, with what to do about each.
var unread = [][2]string{
	{".claude/output-styles", "Output styles are not supported. Put the text in a rule."},
	{".github/prompts", "Copilot's prompt files are not read. Put them in .claude/commands."},
	{".github/agents", "Copilot's agents are not read. Put them in .claude/agents."},
	{".github/hooks", "Copilot's hooks do not run. Define them in .cursor/hooks.json."},
	{".vscode/mcp.json", "VS Code's MCP servers do not start. Define them in .mcp.json."},
	{".cursor/cli.json", "The permissions of Cursor's command line are not enforced. Put deny rules in .claude/settings.json."},
	{".cursor/environment.json", "This sets up Cursor's cloud agents, and has no effect here."},
}

// programFiles count only in the folder that is open, since trust is given to that.
var programFiles = []string{".cursor/hooks.json", ".cursor/mcp.json", ".mcp.json", ".claude/settings.json", ".claude/settings.local.json"}

// Unread gives the files that another tool would act on, and Bottega does not. Those that may hold a restriction have a fault.
func (l *Library) Unread() (guides []Guide) {
	add := func(path, why string, matters bool) {
		if !workspace.Exists(path) {
			return
		}
		rel, _ := l.ws.Rel(path)
		guide := Guide{Guide: event.Guide{Kind: event.UnreadGuide, Name: rel, Path: rel, Broken: true}}
		if matters {
			guide.warn(0, why)
		} else {
			guide.Description = why
		}
		guides = append(guides, guide)
	}
	for _, file := range unread {
		add(l.ws.Abs(file[0]), file[1], false)
	}
	for _, dir := range l.above {
		for _, name := range programFiles {
			add(filepath.Join(dir, name), "hooks, permission rules and MCP servers count only in the folder that is open", true)
		}
	}
	return guides
}
