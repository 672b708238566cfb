package checkout

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/brief"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/mcp"
	mcptools "bottega/backend/internal/tools/mcp"
)

// Mcp is the project's MCP servers.
type Mcp interface {
	Servers() *mcp.Set
	// Use notes that a chat has called a server, and Reminders tell it when that server's tools have changed since.
	Use(chat, server string)
	Reminders(chat string) []string
	Forget(chat string)
}

// McpDir holds the servers' descriptors, which the model may read.
func (p *Project) McpDir() string { return filepath.Join(p.DataDir, "mcps") }

func (h *host) mcpTools(scope chat.Scope) []tool.Tool {
	var await mcptools.Await
	if scope.Controls != nil {
		await = scope.Controls.Await
	}
	track := func(ctx context.Context, server, name string) (func() (event.CommandChanges, error), error) {
		h.project.Mcp.Use(scope.Chat, server)
		command, err := h.review.BeginCommand(ctx, scope.Owner, "MCP "+server+"/"+name, false)
		if err != nil {
			return nil, err
		}
		return command.End, nil
	}
	return []tool.Tool{
		mcptools.CallMcpTool(h.project.Mcp.Servers(), track, await),
		mcptools.FetchMcpResource(h.project.Mcp.Servers(), h.files, h.review.Writer(scope.Owner), await),
	}
}

// mcpBriefer is the servers as one message sees them.
type mcpBriefer struct {
	servers *mcp.Set
	reload  func()
	warn    func(...string)
}

func (b mcpBriefer) Servers() (dir string, lines []string) {
	b.reload()
	lines, warnings := b.servers.Roster()
	b.warn(warnings...)
	return b.servers.Dir, lines
}

func (b mcpBriefer) Prompt(ctx context.Context, word, rest string, opens bool) (*brief.Prompt, error) {
	b.reload()
	parts, found, err := b.servers.Prompt(ctx, word, rest, opens)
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
