package checkout

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/tools/files"
	"bottega/backend/internal/tools/flow"
	mcptools "bottega/backend/internal/tools/mcp"
	"bottega/backend/internal/tools/search"
	"bottega/backend/internal/tools/shell"
)

func (h *host) Tools(scope chat.Scope) []tool.Tool {
	if h.watcher != nil {
		h.review.Prepare() // in a run, the first copy is made while the model thinks
	}
	seen, writer := seenFiles{h.project.Store.Seen(scope.Turn), h.workingSet(scope.Chat)}, h.review.Writer(scope.Owner)
	terminals := terminalInput{h.terminals, h, scope.Owner}
	tools := []tool.Tool{
		files.Read(h.files, seen, h.project.Home.Config.CacheDir()),
		files.ApplyPatch(h.files, seen, writer, terminals),
		files.StrReplace(h.files, seen, writer, terminals),
		files.Write(h.files, seen, writer, terminals),
		files.EditNotebook(h.files, seen, writer),
		files.Delete(h.files, writer, h.terminals),
		shell.Shell(h.files, h.terminals.Session(scope.Chat), commandReview{h.parts, scope.Owner}),
		search.Grep(h.files),
		search.Glob(h.files, h.list),
		search.SemanticSearch(h.files, h.index.searchIndex),
		h.languages.readLints(scope),
		h.languages.symbolTool(scope, seen, writer),
	}
	tools = slices.Concat(tools, h.web.tools(scope), h.mcpTools(scope))
	if c := scope.Controls; c != nil {
		tools = append(tools, flow.TodoWrite(c.Todos), flow.AskQuestion(c.Await), flow.SwitchMode(c.Enter), flow.Task(c.Delegate, pagesDir(h.dataDir), h.web.screenshots))
	}
	return h.languages.withLints(scope, h.withUnsaved(mcptools.AwaitDescriptors(h.project.Mcp.Servers(), tools)))
}

// withUnsaved makes Read, and every tool that writes files, say which of them have unsaved edits.
func (h *host) withUnsaved(tools []tool.Tool) []tool.Tool {
	for n, plain := range tools {
		tools[n] = plain.Wrap(func(call tool.Call) tool.Call {
			files, run := call.Effects.Writes, call.Run
			if plain.Spec.Name == "Read" {
				files = call.Effects.Reads
			}
			if len(files) == 0 {
				return call
			}
			call.Run = func(ctx context.Context, update func(event.ToolView)) (tool.Result, error) {
				result, err := run(ctx, update)
				if err == nil {
					result.Reminder = h.unsavedNote(files)
				}
				return result, err
			}
			return call
		})
	}
	return tools
}

func (h *host) unsavedNote(files []string) string {
	paths, _ := h.documents.UnsavedPaths() // the call has already succeeded, and the note is optional
	paths = slices.DeleteFunc(paths, func(path string) bool {
		abs, err := h.files.Resolve(path)
		return err != nil || !slices.Contains(files, abs)
	})
	if len(paths) == 0 {
		return ""
	}
	return fmt.Sprintf("The user has unsaved edits to %s in the editor. Tools and commands see only what is on disk, without them. "+
		"Your changes are merged into the user's text, and where you both change the same lines the user must choose. "+
		"If their edits may matter to the task, ask them to save.", strings.Join(paths, ", "))
}
