package engine

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/agent/brief"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/mcp"
	mcptools "bottega/backend/internal/tools/mcp"
)

// mcpServers are the workspace's MCP servers. With no window, they start with the first message.
type mcpServers struct {
	*mcp.Set
	// known holds, by chat and then by server, the names of the tools that there were when the chat last used that server.
	mu    sync.Mutex
	known map[string]map[string]string
}

func (w *Workspace) mcpDir() string { return filepath.Join(w.dataDir, "mcps") }

func (w *Workspace) openMcp() {
	options := mcp.Options{
		Root: w.files.Root(), Dir: w.mcpDir(), Version: Version, Entries: w.mcpEntries,
		Environment: w.childEnvironment, Grants: w.home.config, Publish: func(event.Event) {},
	}
	if w.options.Purpose == ForWindow {
		options.Publish = w.bus.publish
	}
	w.mcp.Set, w.mcp.known = mcp.NewSet(options), map[string]map[string]string{}
	w.onClose(w.mcp.Close)
	if w.options.Purpose == ForWindow {
		w.followMcpFiles()
	}
}

// childEnvironment first notes the API keys that are in the environment, since a server may start before any has been used.
func (w *Workspace) childEnvironment(ctx context.Context) ([]string, error) {
	for n, provider := range w.home.Settings().Providers {
		if provider.Key == event.KeyEnvironment || provider.Key == event.KeyInFile {
			if key, err := w.home.config.Key(provider.BaseURL, n == 0); err == nil {
				w.noteKey(key)
			}
		}
	}
	return w.terminals.Environment(ctx)
}

func (h chatHost) mcpTools(scope chat.Scope) []tool.Tool {
	var await mcptools.Await
	if scope.Controls != nil {
		await = scope.Controls.Await
	}
	track := func(ctx context.Context, server, name string) (func() (event.CommandChanges, error), error) {
		h.mcp.use(scope.Chat, server)
		command, err := h.review.BeginCommand(ctx, scope.Owner, "MCP "+server+"/"+name, false)
		if err != nil {
			return nil, err
		}
		return command.End, nil
	}
	return []tool.Tool{
		mcptools.CallMcpTool(h.mcp.Set, track, await),
		mcptools.FetchMcpResource(h.mcp.Set, h.files, h.review.Writer(scope.Owner), await),
	}
}

func (h chatHost) withDescriptors(tools []tool.Tool) []tool.Tool {
	return mcptools.AwaitDescriptors(h.mcp.Set, tools)
}

func (m *mcpServers) use(chat, server string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known[chat] == nil {
		m.known[chat] = map[string]string{}
	}
	if m.known[chat][server] == "" {
		m.known[chat][server] = m.Tools(server)
	}
}

// mcpReminders tell a chat when the tools of a server that it has used have changed.
func (h chatHost) mcpReminders(chat string) (reminders []string) {
	if h.options.Purpose == ForRun { // the window has its status bar
		h.guard.warn(h.mcp.Failures()...)
	}
	h.mcp.mu.Lock()
	defer h.mcp.mu.Unlock()
	for server, known := range h.mcp.known[chat] {
		if tools := h.mcp.Tools(server); tools != known && tools != "" {
			h.mcp.known[chat][server] = tools
			reminders = append(reminders, fmt.Sprintf("The MCP server %q has changed its tools. Its folder has them as they are now.", server))
		}
	}
	return reminders
}

// mcpBriefer is the servers as one message sees them.
type mcpBriefer struct {
	*Workspace
	reload func()
}

func (b mcpBriefer) Servers() (dir string, lines []string) {
	b.reload()
	lines, warnings := b.mcp.Roster()
	b.guard.warn(warnings...)
	return b.mcp.Dir, lines
}

func (b mcpBriefer) Prompt(ctx context.Context, word, rest string, opens bool) (*brief.Prompt, error) {
	b.reload()
	parts, found, err := b.mcp.Prompt(ctx, word, rest, opens)
	if !found || err != nil {
		return nil, err
	}
	var prompt brief.Prompt
	var texts []string
	for _, part := range parts {
		switch {
		case strings.HasPrefix(part.MediaType, "text/") || part.Data == nil:
			texts = append(texts, part.Text+strings.ToValidUTF8(string(part.Data), "?"))
		case strings.HasPrefix(part.MediaType, "image/"):
			prompt.Images = append(prompt.Images, part.Data)
		default:
			texts = append(texts, fmt.Sprintf("[Left out: %d bytes of %s. %s]", len(part.Data), part.MediaType, part.URI))
		}
	}
	prompt.Text = strings.Join(texts, "\n\n")
	return &prompt, nil
}
