package policy

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
)

// agentSettings are the names, at the root, under which hosted agents keep what they start and what they may do.
var agentSettings = []string{".claude", ".codex", ".gemini", ".opencode", ".mcp.json", "opencode.json", "opencode.jsonc"}

// judgeHosted decides on an action that a hosted agent wants to perform itself.
// Its commands run outside our sandbox, in an unknown shell and folder, so none counts as read-only.
func (g Gate) judgeHosted(ctx context.Context, effects tool.Effects) *event.Approval {
	switch {
	case effects.Command != "":
		return g.inspect(ctx, effects).withMoreAccess(event.FullAccess, "This command runs outside Bottega's sandbox", "").Question
	case effects.Web != nil:
		return &event.Approval{Reason: "This accesses the web", Subject: effects.Web.Sends}
	case effects.Untold != "":
		return &event.Approval{Reason: "The agent asks for permission", Subject: effects.Untold}
	case slices.ContainsFunc(effects.Writes, g.isAgentSetting):
		return &event.Approval{Reason: "This changes files that can start programs or change permission rules", Subject: strings.Join(effects.Writes, "\n")}
	}
	return both(g.judgeWrites(effects.Writes), g.judgeReads(effects.Reads))
}

func (g Gate) isAgentSetting(path string) bool {
	name, _ := g.Workspace.Rel(path)
	first, _, _ := strings.Cut(strings.ToLower(filepath.ToSlash(name)), "/")
	return slices.Contains(agentSettings, first)
}
