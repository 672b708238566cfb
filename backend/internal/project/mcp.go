package project

import (
	"context"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/mcp"
)

// Mcp is the service that sets MCP servers up.
type Mcp struct {
	definitions McpDefinitions
	servers     *mcp.Set
}

// McpServers reads the definitions again, and says how each server is doing.
func (m *Mcp) McpServers() event.McpServers {
	m.servers.Reload()
	described := m.servers.Describe()
	defined, _ := m.definitions.Guard.Trust.Servers() // described already includes any errors
	for _, server := range defined {
		if slices.ContainsFunc(described.Servers, func(used event.McpServer) bool { return used.Name == server.Name && used.File != server.File }) {
			shadowed := event.McpServer{Name: server.Name, Source: server.Source, File: server.File, Definition: server.McpDefinition, State: event.McpOff}
			described.Shadowed = append(described.Shadowed, shadowed)
		}
	}
	return described
}

// McpLog is what a server has logged, and what has happened to it.
func (m *Mcp) McpLog(name string) (string, error) { return m.servers.Log(name) }

// SetMcpServer stores a server in the settings, replacing the one named old. With no definition, it only removes old.
func (m *Mcp) SetMcpServer(old, name string, definition *setting.McpDefinition) error {
	defer m.servers.Reload()
	if name = strings.TrimSpace(name); definition == nil {
		name = ""
	}
	if err := m.definitions.Project.Home.Config.SetMcpServer(old, name, definition); err != nil || old == name {
		return err
	}
	return m.definitions.moveSwitches(old, name)
}

// RestartMcpServer ends a server, and starts it again.
func (m *Mcp) RestartMcpServer(name string) error { return m.servers.Restart(name) }

// SignInToMcp returns the page at which the user signs in to a server, which connects again once they have.
func (m *Mcp) SignInToMcp(ctx context.Context, name string) (string, error) {
	return m.servers.SignIn(ctx, name)
}

// SignOutOfMcp forgets the sign-in to a server.
func (m *Mcp) SignOutOfMcp(name string) error { return m.servers.SignOut(name) }

// EnableMcpServer turns a server on or off in this workspace.
func (m *Mcp) EnableMcpServer(name string, enabled bool) error {
	defer m.servers.Reload()
	entries, _ := m.definitions.Entries()
	return changeMcpSwitches(m.definitions.switchFile(), func(switches mcpSwitches) {
		if slices.ContainsFunc(entries, func(e mcp.Entry) bool { return e.Name == name && e.Source == event.McpFromSettings }) {
			switches.Settings[name] = enabled
		} else {
			switches.Enabled[name] = enabled
		}
	})
}
