package mcpfile

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/config/claudefile"
	"bottega/backend/internal/config/jsonfile"
)

// ReadClaudes is Read for a project's .mcp.json. It converts each definition to Cursor's format.
func ReadClaudes(path string) ([]Server, error) {
	servers, err := Read(path)
	var members map[string]any
	if err == nil && jsonfile.File(path).Read(&members) == nil && len(members) > 0 && members["mcpServers"] == nil {
		return nil, fmt.Errorf(`%s: servers belong under "mcpServers"`, path)
	}
	settings := claudefile.Read(filepath.Dir(path))
	for n := range servers {
		d := &servers[n].McpDefinition
		d.Command, d.URL, d.Cwd = respell(d.Command), respell(d.URL), respell(d.Cwd)
		d.Args, d.Env, d.Headers = eachOf(d.Args, respell), eachIn(d.Env, respell), eachIn(d.Headers, respell)
		if d.Timeout >= 1000 { // Claude Code uses milliseconds, and ignores smaller values
			d.Timeout /= 1000
		}
		d.Disabled = d.Disabled || slices.ContainsFunc(settings, func(s claudefile.Settings) bool { return slices.Contains(s.DisabledServers, servers[n].Name) })
	}
	return servers, err
}

// respell turns ${NAME} and ${NAME:-default} into variables of the environment. Cursor's own stay.
func respell(text string) string {
	return variable().ReplaceAllStringFunc(text, func(written string) string {
		name, _, _ := strings.Cut(written[2:len(written)-1], ":-")
		if name == "CLAUDE_PROJECT_DIR" || name == "PWD" {
			return "${workspaceFolder}"
		} else if _, isCursors := folders("")[name]; isCursors || strings.Contains(name, ":") {
			return written
		}
		return "${env:" + written[2:]
	})
}
