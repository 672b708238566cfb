package hooks

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bottega/backend/internal/config/claudefile"
	"bottega/backend/internal/guard/claudetools"
)

// Claude Code's events.
const (
	claudeSessionStart  Event = "SessionStart"
	claudeSessionEnd    Event = "SessionEnd"
	claudePrompt        Event = "UserPromptSubmit"
	claudePreTool       Event = "PreToolUse"
	claudePermission    Event = "PermissionRequest"
	claudePostTool      Event = "PostToolUse"
	claudeToolFailure   Event = "PostToolUseFailure"
	claudeSubagentStart Event = "SubagentStart"
	claudeSubagentStop  Event = "SubagentStop"
	claudePreCompact    Event = "PreCompact"
	claudeStop          Event = "Stop"
)

var claudeEvents = []Event{
	claudeSessionStart, claudeSessionEnd, claudePrompt, claudePreTool, claudePermission, claudePostTool, claudeToolFailure,
	claudeSubagentStart, claudeSubagentStop, claudePreCompact, claudeStop,
}

// claudeTimeout is Claude Code's default, in seconds. Its hooks often run a project's tests.
const claudeTimeout = 600

// FromClaude returns the hooks and permission rules of each of the settings files for the workspace at root.
func FromClaude(root string) (sources []Source) {
	files := claudefile.Read(root)
	for _, settings := range files {
		source := Source{Path: settings.Path, Personal: settings.Personal, Err: settings.Err, Skipped: skippedIn(settings)}
		source.addRules("deny", settings.Permissions.Deny, root, settings)
		source.addRules("ask", settings.Permissions.Ask, root, settings)
		// A project cannot turn the user's own hooks off.
		if slices.ContainsFunc(files, func(s claudefile.Settings) bool { return s.DisableAllHooks && (s.Personal || !settings.Personal) }) {
			settings.Hooks, source.Skipped = nil, append(source.Skipped, "hooks are turned off by disableAllHooks")
		}
		known, problem := knownOf(settings.Hooks, claudeEvents)
		if settings.Personal { // not a mistake, and not worth a warning in every folder
			note(&source.Skipped, problem)
		} else {
			note(&source.Problems, problem)
		}
		for _, event := range known {
			for _, group := range settings.Hooks[event] {
				source.addGroup(Event(event), group, root, settings)
			}
		}
		sources = append(sources, source)
	}
	return sources
}

func (s *Source) addRules(permission string, rules []string, root string, settings claudefile.Settings) {
	for _, text := range rules {
		rule, err := claudefile.ParseRule(text)
		if err != nil {
			s.Problems = append(s.Problems, fmt.Sprintf("a rule under permissions.%s is not used: %v", permission, err))
			continue
		}
		s.Hooks = append(s.Hooks, Hook{
			Event: claudePreTool, only: &claudetools.Rule{Rule: rule, Root: root, Anchor: settings.Anchor(root)},
			verdict: &answer{Permission: permission, rule: fmt.Sprintf("the rule %s in %s", rule, settings.Path)},
		})
	}
}

func (s *Source) addGroup(event Event, group claudefile.Group, root string, settings claudefile.Settings) {
	if group.Hooks == nil {
		s.Problems = append(s.Problems, fmt.Sprintf(`an entry under %s has no list of "hooks"`, event))
	}
	for _, handler := range group.Hooks {
		hook := Hook{Event: event, answerIgnored: handler.Async}
		hook.Definition = Definition{Type: handler.Type, Command: commandOf(handler), Matcher: group.Matcher, Timeout: cmp.Or(handler.Timeout, claudeTimeout)}
		if rule, err := claudefile.ParseRule(handler.If); err == nil {
			hook.only = &claudetools.Rule{Rule: rule, Root: root, Anchor: settings.Anchor(root)}
		} else if handler.If != "" {
			s.Problems = append(s.Problems, fmt.Sprintf(`the "if" of a %s hook cannot be used, so the hook runs every time: %v`, event, err))
		}
		if handler.Async {
			note(&s.Skipped, "async is not supported, so the agent waits for those hooks")
		}
		s.add(hook, claudePattern(group.Matcher))
	}
}

// claudePattern reads plain words as a list of whole names, and anything else as a regular expression.
func claudePattern(matcher string) string {
	names := strings.FieldsFunc(matcher, func(char rune) bool { return strings.ContainsRune("|, ", char) })
	if len(names) == 0 || strings.ContainsAny(matcher, `.*+?^$()[]{}\`) {
		return strings.TrimSpace(matcher)
	}
	return "^(?:" + strings.Join(names, "|") + ")$"
}

// commandOf quotes a program and its args, in which only the project's folder is replaced.
func commandOf(handler claudefile.Handler) string {
	if handler.Args == nil {
		return handler.Command
	}
	const project = "${CLAUDE_PROJECT_DIR}"
	escapes := strings.NewReplacer(project, project, `\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`")
	var words []string
	for _, word := range append([]string{handler.Command}, handler.Args...) {
		words = append(words, `"`+escapes.Replace(word)+`"`)
	}
	return strings.Join(words, " ")
}

func skippedIn(settings claudefile.Settings) (skipped []string) {
	if p := settings.Permissions; len(p.Allow)+len(p.Directories) > 0 || p.Mode != "" {
		skipped = append(skipped, "allow, defaultMode and additionalDirectories under permissions are not used: approvals are set in Settings")
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(settings.Members)), func(name string) bool {
		return slices.Contains([]string{"$schema", "hooks", "permissions", "disableAllHooks", "disabledMcpjsonServers"}, name)
	})
	if len(others) > 0 {
		skipped = append(skipped, "these settings are not used: "+strings.Join(others, ", "))
	}
	return skipped
}
