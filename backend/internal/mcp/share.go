package mcp

import (
	"fmt"

	"bottega/backend/internal/config/mcpfile"
	"bottega/backend/internal/proc/loginenv"
)

// Resolved returns the servers that may run, for another program to start or reach by itself. Their variables are replaced,
// and a local one has the full path of its program as Command and of its folder as Cwd. Our sign-ins stay with us.
func (s *Set) Resolved(env []string) (servers []mcpfile.Server, problems []string) {
	entries, _ := s.Entries() // the MCP page shows what cannot be read
	for _, entry := range entries {
		if entry.Held != "" {
			continue
		}
		d := mcpfile.Expand(entry.McpDefinition, s.Root, func(name string) string { return loginenv.Get(env, name) })
		if d.Command != "" {
			cmd, err := entry.program(&d, env)
			if err != nil {
				problems = append(problems, fmt.Sprintf("The MCP server %q was left out: %v.", entry.Name, err))
				continue
			}
			d.Command, d.Args, d.Cwd = cmd.Path, cmd.Args[1:], cmd.Dir
		}
		servers = append(servers, mcpfile.Server{Name: entry.Name, McpDefinition: d})
	}
	return servers, problems
}
