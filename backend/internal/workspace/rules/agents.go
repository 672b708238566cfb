package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/config/claudefile"
)

// Agent is a kind of subagent that the project or the user defines.
type Agent struct {
	// Model is empty where the subagent inherits its parent's.
	Name, Description, Model, Prompt, Path string
	ReadOnly                               bool
	// Allowed, unless it is nil, is all that it may use.
	Allowed, Denied []claudefile.Rule
	// Rounds, if set, is the most rounds of tool calls that it may make.
	Rounds int
}

// Agents returns the usable definitions, no two with the same name.
func (l *Library) Agents() (agents []Agent) {
	for _, g := range l.Subagents() {
		if !g.Usable() {
			continue
		}
		agent := g.agent
		agent.Name, agent.Description, agent.Prompt, agent.Path = g.Name, g.Description, g.Body, g.Path
		for _, name := range g.preloads {
			if skill, found := Named(l.Skills(), name); found {
				agent.Prompt += fmt.Sprintf("\n\nFollow the skill %s, from %s:\n%s", skill.Name, skill.Path, skill.Body)
			}
		}
		agents = append(agents, agent)
	}
	return agents
}

// Subagents returns every definition of a subagent, with its errors.
func (l *Library) Subagents() []Guide {
	return shadow(l.collect(l.bases(), []string{".cursor/agents", ".claude/agents"}, withExtension(".md"), func(g *Guide, h header) {
		h.parse()
		g.Kind, g.Name, g.Description = event.SubagentGuide, cmp.Or(h.text("name"), g.Name), h.text("description")
		if model := h.text("model"); !strings.EqualFold(model, "inherit") {
			g.agent.Model = model
		}
		g.preloads = h.words("skills")
		faults := len(g.Faults)
		// A subagent that was meant to be limited must not run with every right.
		if readLimits(g, h); len(g.Faults) > faults {
			g.Broken = true
		}
		h.skip("mcpServers", "memory", "background", "is_background", "effort", "isolation")
	}))
}

func readLimits(g *Guide, h header) {
	mode := h.text("permissionMode")
	g.agent.ReadOnly = h.flag("readonly") || mode == "plan"
	if mode != "plan" && mode != "default" {
		h.skip("permissionMode")
	}
	g.agent.Allowed, g.agent.Denied = h.tools("tools"), h.tools("disallowedTools")
	if g.agent.Allowed == nil { // not Claude Code's key for a subagent, but often written
		g.agent.Allowed = h.tools("allowed-tools")
	}
	if h.text("tools") == "[]" {
		g.agent.Allowed = []claudefile.Rule{}
	}
	if turns := h.text("maxTurns"); turns != "" {
		if g.agent.Rounds, _ = strconv.Atoi(turns); g.agent.Rounds < 1 {
			g.warn(h.line("maxTurns"), fmt.Sprintf("maxTurns should be a number above 0, not %q", turns))
		}
	}
	h.refuseHooks()
}

// toolNames are Claude Code's and ours that give a subagent something to work with.
var toolNames = strings.Fields(`read notebookread ls glob grep semanticsearch readlints lsp bash powershell shell edit multiedit strreplace write
	applypatch delete notebookedit editnotebook webfetch websearch generateimage callmcptool fetchmcpresource readmcpresourcetool`)

// tools reads a list of tools, and names those that a subagent does not have here.
func (h header) tools(key string) []claudefile.Rule {
	rules, err := claudefile.ParseRules(h.list(key))
	if err != nil {
		h.guide.warn(h.line(key), fmt.Sprintf("%s cannot be enforced: %v", key, err))
	}
	if len(rules) == 2 && strings.EqualFold(rules[0].Tool+" "+rules[1].Tool, "all tools") || len(rules) == 1 && slices.Contains([]string{"all", "inherit"}, strings.ToLower(rules[0].Tool)) {
		return []claudefile.Rule{{Tool: "*"}}
	}
	var unknown []string
	for _, rule := range rules {
		if !slices.Contains(toolNames, strings.ToLower(rule.Tool)) && !strings.HasPrefix(rule.Tool, "mcp__") && !strings.Contains(rule.Tool, "*") {
			unknown = append(unknown, rule.Tool)
		}
	}
	switch message := "subagents have no such tool: " + strings.Join(unknown, ", "); {
	case unknown == nil:
	case len(unknown) == len(rules) && key != "disallowedTools":
		h.guide.warn(h.line(key), message)
	default:
		h.guide.skip(h.line(key), message)
	}
	return rules
}

// refuseHooks disables a guide that defines hooks to guard its calls, because those hooks would not run.
func (h header) refuseHooks() {
	if !strings.Contains(h.text("hooks"), "PreToolUse") {
		h.skip("hooks")
		return
	}
	h.guide.warn(h.line("hooks"), "hooks in front matter do not run, so this guard cannot be enforced; move it to .claude/settings.json")
	h.guide.Broken = true
}
