package engine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/tools/files"
	"bottega/backend/internal/tools/flow"
	"bottega/backend/internal/tools/search"
	"bottega/backend/internal/tools/shell"
	"bottega/backend/internal/workspace/rules"
)

func (h chatHost) Tools(scope chat.Scope) []tool.Tool {
	if h.watcher != nil {
		h.review.Prepare() // in a run, the first copy is made while the model thinks
	}
	seen, writer := seenFiles{h.store.Seen(scope.Turn), h.workingSet(scope.Chat)}, h.review.Writer(scope.Owner)
	terminals := typist{h.terminals, h.Workspace, scope.Owner}
	tools := []tool.Tool{
		files.Read(h.files, seen, h.home.config.CacheDir()),
		files.ApplyPatch(h.files, seen, writer, terminals),
		files.StrReplace(h.files, seen, writer, terminals),
		files.Write(h.files, seen, writer, terminals),
		files.EditNotebook(h.files, seen, writer),
		files.Delete(h.files, writer, h.terminals),
		shell.Shell(h.files, h.terminals.Session(scope.Chat), commandReview{h.Workspace, scope.Owner}),
		search.Grep(h.files),
		search.Glob(h.files, h.list.List),
	}
	tools = slices.Concat(tools, h.indexTools(), h.lintTools(scope), h.webTools(scope), h.mcpTools(scope))
	if c := scope.Controls; c != nil {
		tools = append(tools, flow.TodoWrite(c.Todos), flow.AskQuestion(c.Await), flow.SwitchMode(c.Enter), flow.Task(c.Delegate, h.pagesDir()))
	}
	return h.withLints(scope, h.withUnsaved(h.withDescriptors(tools)))
}

func (h chatHost) Kinds() (kinds []chat.Kind) {
	home, _ := os.UserHomeDir() // without one, the workspace's are all
	for _, agent := range rules.Agents(h.files, home) {
		kinds = append(kinds, chat.Kind{Name: agent.Name, Description: agent.Description, Prompt: agent.Prompt, Model: agent.Model, ReadOnly: agent.ReadOnly})
	}
	return kinds
}

func (h chatHost) Polls(effects tool.Effects) bool {
	folder := h.terminalsDir()
	waits := strings.HasPrefix(strings.TrimSpace(effects.Command), "sleep ")
	if !waits && !strings.Contains(effects.Command, folder) && !slices.ContainsFunc(effects.Reads, func(path string) bool { return strings.HasPrefix(path, folder) }) {
		return false
	}
	return slices.ContainsFunc(h.terminals.Busy(), func(busy event.Terminal) bool {
		file := filepath.Join(folder, busy.ID+".txt")
		return waits || strings.Contains(effects.Command, file) || slices.Contains(effects.Reads, file) || slices.Contains(effects.Reads, folder)
	})
}
