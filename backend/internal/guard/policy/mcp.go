package policy

import (
	"cmp"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
)

// mcpResources is the tool name that a rule uses for reading a server's resources.
const mcpResources = "(resources)"

// judgeMcp ignores a server's claims about its own tools, such as that they are read-only.
func (g Gate) judgeMcp(use tool.McpUse) *event.Approval {
	exact := event.Rule{Kind: event.McpRule, Pattern: use.Server + "/" + cmp.Or(use.Tool, mcpResources)}
	whole := event.Rule{Kind: event.McpRule, Pattern: use.Server + "/*"}
	if rules := g.Rules(); slices.Contains(rules, exact) || slices.Contains(rules, whole) {
		return nil
	}
	question := &event.Approval{Reason: "This calls an MCP tool", Subject: use.Subject()}
	if use.Tool == "" {
		question.Reason = "This reads an MCP resource"
	}
	if exact != whole {
		question.Always = &exact
	}
	return question
}
