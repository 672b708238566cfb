package engine

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/config/jsonfile"
	"bottega/backend/internal/mcp"
)

const mcpSwitchName = "mcp.json"

// mcpSwitches is which servers the user has turned on or off in one workspace.
type mcpSwitches struct {
	Enabled map[string]bool `json:"enabled"`
	// Settings has the servers of the settings apart, so that removing one leaves a project's of the same name as it was.
	// Earlier releases kept those in Enabled.
	Settings map[string]bool `json:"settings"`
}

func (s mcpSwitches) of(source event.McpSource, name string) (enabled, switched bool) {
	if enabled, switched = s.Settings[name]; !switched || source != event.McpFromSettings {
		enabled, switched = s.Enabled[name]
	}
	return enabled, switched
}

func (w *Workspace) mcpSwitchFile() jsonfile.File {
	return jsonfile.File(filepath.Join(w.dataDir, mcpSwitchName))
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

// EnableMcpServer turns a server on or off in this workspace.
func (w *Workspace) EnableMcpServer(name string, enabled bool) error {
	defer w.mcp.Reload()
	entries, _ := w.mcpEntries()
	return changeMcpSwitches(w.mcpSwitchFile(), func(switches mcpSwitches) {
		if slices.ContainsFunc(entries, func(e mcp.Entry) bool { return e.Name == name && e.Source == event.McpFromSettings }) {
			switches.Settings[name] = enabled
		} else {
			switches.Enabled[name] = enabled
		}
	})
}

// moveMcpSwitches follows a rename or a removal in the settings, in every workspace. An empty name is none.
func (w *Workspace) moveMcpSwitches(old, name string) error {
	workspaces := filepath.Dir(w.dataDir)
	dirs, err := os.ReadDir(workspaces)
	for _, dir := range dirs {
		if path := filepath.Join(workspaces, dir.Name(), mcpSwitchName); exists(path) {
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
