package trust

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/config/mcpfile"
	"bottega/backend/internal/config/setting"
)

// Server is an MCP server that the workspace or the user defines.
type Server struct {
	mcpfile.Server
	Source event.McpSource
	// Dir is the base folder for its relative paths.
	// For the user's own servers it is their home folder, so that no workspace file can impersonate their program.
	Dir     string
	Trusted bool
}

// Servers returns the workspace's servers, then those of the settings, then those of the user's home.
func (t Trust) Servers() (servers []Server, problems []string) {
	servers, problems = t.readServers()
	for n, server := range servers {
		definition, needsTrust := t.define(server)
		servers[n].Trusted = !needsTrust || t.trusts(definition)
	}
	return servers, problems
}

func (t Trust) serverDefinitions() (definitions []definition, problems []string) {
	servers, problems := t.readServers()
	for _, server := range servers {
		if definition, needsTrust := t.define(server); needsTrust {
			definitions = append(definitions, definition)
		}
	}
	return definitions, problems
}

func (t Trust) readServers() (servers []Server, problems []string) {
	add := func(source event.McpSource, dir string, found []mcpfile.Server) {
		for _, server := range found {
			servers = append(servers, Server{Server: server, Source: source, Dir: dir})
		}
	}
	addFile := func(source event.McpSource, dir, name string, read func(string) ([]mcpfile.Server, error)) {
		path := filepath.Join(dir, name)
		problems = append(problems, load(path, func() error {
			found, err := read(path)
			add(source, dir, found)
			return err
		})...)
	}
	home, homeless := os.UserHomeDir()
	addFile(event.McpFromWorkspace, t.Workspace.Root(), ".cursor/mcp.json", mcpfile.Read)
	addFile(event.McpFromWorkspace, t.Workspace.Root(), ".mcp.json", mcpfile.ReadClaudes)
	if t.Settings != nil {
		found, _ := t.Settings.McpServers() // invalid settings are reported as such
		add(event.McpFromSettings, home, found)
	}
	if resolved, _ := t.Workspace.Resolve(home); homeless == nil && resolved != t.Workspace.Root() {
		addFile(event.McpFromHome, home, ".cursor/mcp.json", mcpfile.Read)
	}
	return servers, problems
}

// define also says whether a server needs trust. One of the user's own does if it runs in the
// workspace, or takes its script or its variables from there.
func (t Trust) define(s Server) (d definition, needsTrust bool) {
	if s.Fault != "" {
		return d, false // it cannot start
	}
	expanded := mcpfile.Expand(s.McpDefinition, t.Workspace.Root(), os.Getenv)
	dir := mcpfile.From(s.Dir, expanded.Cwd)
	var paths []string
	for _, script := range scriptAmong(mcpfile.Words(expanded, dir)) {
		paths = append(paths, mcpfile.From(dir, script))
	}
	if expanded.EnvFile != "" {
		paths = append(paths, mcpfile.From(s.Dir, expanded.EnvFile))
	}
	written, _ := json.Marshal(s.McpDefinition) // it has just been JSON
	program := event.Program{Source: "MCP server", Name: s.Name, Command: describeServer(s.McpDefinition)}
	d = definition{Program: program, written: string(written), scripts: t.inWorkspace(paths)}
	resolved, _ := t.Workspace.Resolve(dir)
	_, runsHere := t.Workspace.Rel(resolved)
	return d, s.Source == event.McpFromWorkspace || len(d.scripts) > 0 || runsHere && s.Cwd != ""
}

func describeServer(d setting.McpDefinition) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(d.Env)) {
		parts = append(parts, name+"="+d.Env[name])
	}
	lines := []string{strings.TrimSpace(strings.Join(slices.Concat(parts, []string{d.Command}, d.Args, []string{d.URL}), " "))}
	if d.Cwd != "" {
		lines = append(lines, "in "+d.Cwd)
	}
	if d.EnvFile != "" {
		lines = append(lines, "with the variables in "+d.EnvFile)
	}
	for _, name := range slices.Sorted(maps.Keys(d.Headers)) {
		lines = append(lines, name+": "+d.Headers[name])
	}
	if d.Auth != nil && d.Auth.ClientID+d.Auth.ClientSecret != "" {
		lines = append(lines, strings.TrimSpace("signing in as "+d.Auth.ClientID+" "+d.Auth.ClientSecret))
	}
	return strings.Join(lines, "\n")
}
