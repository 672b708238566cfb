package engine

import (
	"context"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/guard/trust"
	"bottega/backend/internal/mcp"
)

// mcpEntries takes the first definition of each name, except that one which may not run never hides one that may.
func (w *Workspace) mcpEntries() (entries []mcp.Entry, problems []string) {
	servers, problems := w.guard.trust.Servers()
	if len(servers) == 0 {
		return nil, problems
	}
	var switches mcpSwitches
	unknown := w.mcpSwitchFile().Read(&switches)
	for _, server := range servers {
		entry := mcp.Entry{Server: server.Server, Source: server.Source, Dir: server.Dir}
		if entry.Held, entry.Why = w.mcpHold(server, switches); unknown != nil {
			entry.Held, entry.Why = event.McpInvalid, unknown.Error()
		}
		if at := slices.IndexFunc(entries, func(other mcp.Entry) bool { return other.Name == entry.Name }); at < 0 {
			entries = append(entries, entry)
		} else if entries[at].Held == event.McpUntrusted && entry.Held == "" {
			entries[at] = entry
		}
	}
	return entries, problems
}

func (w *Workspace) mcpHold(server trust.Server, switches mcpSwitches) (event.McpState, string) {
	enabled, switched := switches.of(server.Source, server.Name)
	switch {
	case switched && !enabled || !switched && server.Disabled:
		return event.McpOff, "it is turned off in Settings, under MCP"
	case server.Fault != "":
		return event.McpInvalid, server.Fault
	case server.Trusted:
		return "", ""
	case w.options.Trust:
		return event.McpUntrusted, "its definition or its script has changed since --trust was given; run again to trust that"
	case w.options.Purpose == ForWindow:
		return event.McpUntrusted, "this folder is not trusted to start it; see Settings, under Approvals"
	}
	return event.McpUntrusted, "this folder is not trusted to start it; pass --trust, or trust the folder in the window"
}

// McpServers reads the definitions again, and says how each server is doing.
func (w *Workspace) McpServers() event.McpServers {
	w.mcp.Reload()
	described := w.mcp.Describe()
	defined, _ := w.guard.trust.Servers() // described has the problems
	for _, server := range defined {
		if slices.ContainsFunc(described.Servers, func(used event.McpServer) bool { return used.Name == server.Name && used.Source != server.Source }) {
			shadowed := event.McpServer{Name: server.Name, Source: server.Source, File: server.File, Definition: server.McpDefinition, State: event.McpOff}
			described.Shadowed = append(described.Shadowed, shadowed)
		}
	}
	return described
}

// McpLog is what a server has logged, and what has happened to it.
func (w *Workspace) McpLog(name string) (string, error) { return w.mcp.Log(name) }

// SetMcpServer stores a server in the settings, in the place of the one named old. With no definition it only removes that.
func (w *Workspace) SetMcpServer(old, name string, definition *event.McpDefinition) error {
	defer w.mcp.Reload()
	if name = strings.TrimSpace(name); definition == nil {
		name = ""
	}
	if err := w.home.config.SetMcpServer(old, name, definition); err != nil || old == name {
		return err
	}
	return w.moveMcpSwitches(old, name)
}

// RestartMcpServer ends a server, and starts it afresh.
func (w *Workspace) RestartMcpServer(name string) error { return w.mcp.Restart(name) }

// SignInToMcp gives the page at which the user signs in to a server, which connects again once they have.
func (w *Workspace) SignInToMcp(ctx context.Context, name string) (string, error) {
	return w.mcp.SignIn(ctx, name)
}

// SignOutOfMcp forgets the sign-in to a server.
func (w *Workspace) SignOutOfMcp(name string) error { return w.mcp.SignOut(name) }
