package project

import (
	"maps"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/config/mcpfile"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/mcp"
)

// fromClient is the source of a server that a hosting editor has named. The window never has one.
const fromClient event.McpSource = "client"

// AddMcpServers gives the chats further servers until the project closes.
func (p *Project) AddMcpServers(added map[string]setting.McpDefinition) {
	defer p.servers.set.Reload()
	p.servers.addedMu.Lock()
	defer p.servers.addedMu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(added)) {
		entry := mcp.Entry{Server: mcpfile.Define(name, "the editor's MCP servers", added[name]), Source: fromClient, Dir: p.Main.Files().Root()}
		if entry.Fault != "" {
			entry.Held, entry.Why = event.McpInvalid, entry.Fault
		}
		p.servers.added = withFirst([]mcp.Entry{entry}, p.servers.added)
	}
}

// withAdded puts the added servers before those that files define.
func (s *servers) withAdded(defined func() ([]mcp.Entry, []string)) func() ([]mcp.Entry, []string) {
	return func() ([]mcp.Entry, []string) {
		entries, problems := defined()
		s.addedMu.Lock()
		defer s.addedMu.Unlock()
		return withFirst(s.added, entries), problems
	}
}

func withFirst(first, others []mcp.Entry) []mcp.Entry {
	return slices.Concat(first, slices.DeleteFunc(others, func(other mcp.Entry) bool {
		return slices.ContainsFunc(first, func(entry mcp.Entry) bool { return entry.Name == other.Name })
	}))
}
