package claudetools

import (
	"fmt"
	"slices"
	"strings"

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/config/claudefile"
	"bottega/backend/internal/llm"
)

// Limits are the tools and disallowedTools of a subagent. The zero value allows everything.
type Limits struct {
	Root string
	// Allowed, unless it is nil, is all that may be used.
	Allowed, Denied []claudefile.Rule
}

func (l Limits) rules(written []claudefile.Rule) (rules []Rule) {
	for _, rule := range written {
		rules = append(rules, Rule{rule, l.Root, l.Root})
	}
	return rules
}

// Check refuses a call that goes past the limits.
func (l Limits) Check(call llm.Call, effects tool.Effects) error {
	if l.Allowed == nil && l.Denied == nil {
		return nil
	}
	for _, use := range Uses(call, effects) {
		denied := slices.ContainsFunc(l.rules(l.Denied), func(rule Rule) bool { return rule.Touches(use) })
		if denied || !l.listsOurs(call.Name) && !l.allows(use) {
			return fmt.Errorf("this subagent type is not allowed to make this call (%s). Say in your report what should be done", l.describe())
		}
	}
	return nil
}

// Offers reports whether any call of one of our tools could pass.
func (l Limits) Offers(name string) bool {
	may := func(ours string) bool {
		use := Use{Names: namesOf(ours), Writes: slices.Contains(editors, ours)}
		denied := slices.ContainsFunc(l.rules(l.Denied), func(rule Rule) bool { return rule.Spec == "" && rule.names(use) })
		return !denied && (l.Allowed == nil || l.listsOurs(name) || slices.ContainsFunc(l.rules(l.Allowed), func(rule Rule) bool { return rule.names(use) }))
	}
	if slices.Contains(l.Denied, claudefile.Rule{Tool: name}) {
		return false
	}
	switch name {
	case "ApplyPatch":
		return may("StrReplace") || may("Write")
	case "Delete":
		return may("Shell") && (may("StrReplace") || may("Write"))
	case "GenerateImage":
		return may(name) && may("Write")
	case "EditNotebook": // a subagent that may not edit files should not edit notebooks either
		return may(name) && (l.Allowed != nil || may("StrReplace"))
	case "CallMcpTool":
		return may(name) || slices.ContainsFunc(l.Allowed, func(rule claudefile.Rule) bool { return strings.HasPrefix(rule.Tool, "mcp__") })
	}
	return may(name)
}

// listsOurs reports whether a tool that Claude Code lacks is allowed by its own name.
func (l Limits) listsOurs(name string) bool {
	return slices.Contains([]string{"ApplyPatch", "Delete", "GenerateImage", "CallMcpTool"}, name) && slices.Contains(l.Allowed, claudefile.Rule{Tool: name})
}

// allows requires a rule for every part of a use.
func (l Limits) allows(use Use) bool {
	rules := slices.DeleteFunc(l.rules(l.Allowed), func(rule Rule) bool { return !rule.names(use) })
	if l.Allowed == nil || slices.ContainsFunc(rules, func(rule Rule) bool { return rule.Spec == "" }) {
		return true
	}
	if use.Names[0] != "Bash" {
		return slices.ContainsFunc(rules, func(rule Rule) bool { return rule.fits(use, false) })
	}
	commands, plain := commandsOf(use.Subject)
	return plain && len(commands) > 0 && !slices.ContainsFunc(commands, func(words []string) bool {
		return !slices.ContainsFunc(rules, func(rule Rule) bool { return rule.fitsCommand(words) })
	})
}

func (l Limits) describe() string {
	var parts []string
	if l.Allowed != nil {
		parts = append(parts, fmt.Sprint("tools: ", l.Allowed))
	}
	if l.Denied != nil {
		parts = append(parts, fmt.Sprint("disallowedTools: ", l.Denied))
	}
	return strings.Join(parts, "; ")
}
