package project

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/checkout"
	"bottega/backend/internal/config/jsonfile"
	"bottega/backend/internal/guard/trust"
	"bottega/backend/internal/mcp"
	"bottega/backend/internal/workspace"
)

// McpDefinitions reads which MCP servers a project defines, and which of them may start.
type McpDefinitions struct {
	Project *checkout.Project
	Guard   *checkout.Guard
}

// Entries returns the first definition of each name, except that one which may not run never hides one that may.
func (d McpDefinitions) Entries() (entries []mcp.Entry, problems []string) {
	servers, problems := d.Guard.Trust.Servers()
	if len(servers) == 0 {
		return nil, problems
	}
	var switches mcpSwitches
	unknown := d.switchFile().Read(&switches)
	for _, server := range servers {
		entry := mcp.Entry{Server: server.Server, Source: server.Source, Dir: server.Dir}
		if entry.Held, entry.Why = d.hold(server, switches); unknown != nil {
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

func (d McpDefinitions) hold(server trust.Server, switches mcpSwitches) (event.McpState, string) {
	enabled, switched := switches.of(server.Source, server.Name)
	switch {
	case switched && !enabled || !switched && server.Disabled:
		return event.McpOff, "it is turned off in Settings, under MCP"
	case server.Fault != "":
		return event.McpInvalid, server.Fault
	case server.Trusted:
		return "", ""
	case d.Project.Trust:
		return event.McpUntrusted, "its definition or its script has changed since --trust was given; run again to trust the new version"
	case d.Project.Bus.Attended():
		return event.McpUntrusted, "this folder must be trusted before it can start; see Settings, under Approvals"
	}
	return event.McpUntrusted, "this folder must be trusted before it can start; pass --trust, or trust the folder in the window"
}

const mcpSwitchName = "mcp.json"

// mcpSwitches is which servers the user has turned on or off in one workspace.
type mcpSwitches struct {
	Enabled map[string]bool `json:"enabled"`
	// Settings holds the switches of servers defined in the settings, so that removing one does not affect a project's
	// server with the same name. Earlier releases kept them in Enabled.
	Settings map[string]bool `json:"settings"`
}

func (s mcpSwitches) of(source event.McpSource, name string) (enabled, switched bool) {
	if enabled, switched = s.Settings[name]; !switched || source != event.McpFromSettings {
		enabled, switched = s.Enabled[name]
	}
	return enabled, switched
}

func (d McpDefinitions) switchFile() jsonfile.File {
	return jsonfile.File(filepath.Join(d.Project.DataDir, mcpSwitchName))
}

func changeMcpSwitches(file jsonfile.File, change func(mcpSwitches)) error {
	var stored mcpSwitches
	return file.Renew(&stored, func() map[string]any {
		switches := mcpSwitches{Enabled: map[string]bool{}, Settings: map[string]bool{}}
		maps.Copy(switches.Enabled, stored.Enabled)
		maps.Copy(switches.Settings, stored.Settings)
		change(switches)
		return map[string]any{"enabled": switches.Enabled, "settings": switches.Settings}
	})
}

// moveSwitches follows a rename or a removal in the settings, in every workspace. An empty name is none.
func (d McpDefinitions) moveSwitches(old, name string) error {
	workspaces := filepath.Dir(d.Project.DataDir)
	dirs, err := os.ReadDir(workspaces)
	for _, dir := range dirs {
		if path := filepath.Join(workspaces, dir.Name(), mcpSwitchName); workspace.Exists(path) {
			err = errors.Join(err, changeMcpSwitches(jsonfile.File(path), func(switches mcpSwitches) {
				delete(switches.Settings, name)
				if enabled, switched := switches.of(event.McpFromSettings, old); switched && name != "" {
					switches.Settings[name] = enabled
				}
				delete(switches.Settings, old)
			}))
		}
	}
	return err
}
