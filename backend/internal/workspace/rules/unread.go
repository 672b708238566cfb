package rules

import (
	"path/filepath"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/workspace"
)

// unread are the files of other tools that a project may have. The chat is told of those that may hold a restriction.
var unread = []struct {
	name, why string
	restricts bool
}{
	{".claude/output-styles", "Output styles are not supported. Put the text in a rule.", false},
	{".github/prompts", "Copilot's prompt files are not read. Put them in .claude/commands.", false},
	{".github/agents", "Copilot's agents are not read. Put them in .claude/agents.", false},
	{".vscode/mcp.json", "VS Code's MCP servers do not start. Define them in .mcp.json.", false},
	{".cursor/environment.json", "This sets up Cursor's cloud agents, and has no effect here.", false},
	{".github/hooks", "Copilot's hooks do not run; define them in .cursor/hooks.json", true},
	{".cursor/cli.json", "the permissions of Cursor's command line are not enforced; put deny rules in .claude/settings.json", true},
}

var (
	// programFiles count only in the folder that is open, since trust is given to that.
	programFiles = []string{".cursor/hooks.json", ".cursor/mcp.json", ".mcp.json", ".claude/settings.json", ".claude/settings.local.json"}
	// rootFolders are not read below the root.
	rootFolders = []string{".cursor/commands", ".claude/commands", ".cursor/agents", ".claude/agents"}
)

// Unread returns the files that another tool would act on, and Bottega does not: in the root, above it, and in the folders of some files.
func (l *Library) Unread(paths ...string) (guides []Guide) {
	add := func(path, why string, restricts bool) {
		if !workspace.Exists(path) {
			return
		}
		rel, _ := l.ws.Rel(path)
		guide := Guide{Guide: event.Guide{Kind: event.UnreadGuide, Name: rel, Path: rel, Broken: true}}
		if restricts {
			guide.warn(0, why)
		} else {
			guide.Description = why
		}
		guides = append(guides, guide)
	}
	for _, file := range unread {
		add(l.ws.Abs(file.name), file.why, file.restricts)
	}
	for _, dir := range l.above {
		for _, name := range programFiles {
			add(filepath.Join(dir, name), "hooks, permission rules and MCP servers apply only in the folder that is open", true)
		}
	}
	for _, dir := range foldersAbove(paths) {
		for _, name := range slices.Concat(programFiles, rootFolders) {
			add(filepath.Join(l.ws.Abs(dir), name), "This applies only when you open "+dir+".", false)
		}
	}
	return guides
}
