package trust

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
)

const (
	// agentFiles are where hosted agents find hooks, servers, plugins and permissions by themselves.
	agentFiles = "{.claude/settings.json,.claude/settings.local.json,.mcp.json,.codex/config.toml,.codex/hooks.json,.codex/rules/*," +
		".gemini/settings.json,opencode.json,opencode.jsonc,.opencode/opencode.json,.opencode/opencode.jsonc,.opencode/{plugin,plugins,tool,tools}/*}"
	// agentGuides count only if their front matter names hooks or servers.
	agentGuides  = ".claude/{agents/*.md,commands/*.md,skills/*/SKILL.md}"
	maxShownFile = 2000
)

var startsPrograms = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^["']?(hooks|mcpServers)["']?\s*:`) })

// agentDefinitions treats each whole file as one definition, because only its agent can interpret it.
func (t Trust) agentDefinitions() (definitions []definition) {
	home, _ := os.UserHomeDir()
	if resolved, _ := t.Workspace.Resolve(home); resolved == t.Workspace.Root() {
		return nil // they are the user's own
	}
	names, _ := doublestar.Glob(os.DirFS(t.Workspace.Root()), "{"+agentFiles+","+agentGuides+"}", doublestar.WithFilesOnly()) // the pattern is valid
	slices.Sort(names)
	for _, name := range names {
		var data []byte
		path := t.Workspace.Abs(name)
		problems := load(path, func() (err error) {
			data, err = os.ReadFile(path)
			return err
		})
		if problems != nil || !strings.HasSuffix(name, ".md") || startsPrograms().Match(data) {
			text := clip.Lines(strings.TrimSpace(string(data)+strings.Join(problems, "\n")), maxShownFile)
			definitions = append(definitions, definition{Program: event.Program{Source: "Agent settings", Name: name, Command: text}, written: scriptDigest(path)})
		}
	}
	return definitions
}

// asksAboutAgents is false until a hosted agent is used here, so that a user with none is not asked about their files.
func (t Trust) asksAboutAgents() bool {
	var given answers
	return t.file().Read(&given) == nil && given.Hosts
}

// UntrustedForAgents names what a hosted agent could start here and the user has not trusted. Describe lists it from then on.
func (t Trust) UntrustedForAgents() (titles []string, err error) {
	_, hooks, _ := t.hookDefinitions()
	servers, _ := t.serverDefinitions()
	for _, definition := range slices.Concat(hooks, servers, t.agentDefinitions()) {
		if !t.trusts(definition) {
			titles = append(titles, t.outline(definition).Title)
		}
	}
	if len(titles) > 0 && !t.asksAboutAgents() {
		err = t.file().Renew(new(answers), func() map[string]any { return map[string]any{"hosts": true} })
	}
	return slices.Compact(titles), err
}
