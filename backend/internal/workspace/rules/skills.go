package rules

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/workspace"
)

var skillFolders = []string{".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills", ".github/skills"}

func isSkillFile(name string) bool { return strings.EqualFold(name, "SKILL.md") }

// Skills returns every skill.
func (l *Library) Skills() []Guide { return slices.Clone(l.skills()) }

func (l *Library) readSkills() []Guide {
	return shadow(l.collect(l.bases(), skillFolders, isSkillFile, shapeSkill))
}

func shapeSkill(g *Guide, h header) {
	h.parse()
	g.Kind, g.Name = event.SkillGuide, asWord(cmp.Or(h.text("name"), path.Base(path.Dir(filepath.ToSlash(g.Path)))))
	g.Description, g.Globs = strings.TrimSpace(h.text("description")+" "+h.text("when_to_use")), h.globs("paths")
	g.Unlisted, g.modelOnly = h.flag("disable-model-invocation"), h.text("user-invocable") == "false"
	if shapeSlashCommand(g, h); g.Description == "" && !g.Unlisted && !g.Broken {
		g.warn(1, "there is no description, so the model cannot tell when to use this skill")
	}
}

// shapeSlashCommand reads what commands and skills have in common.
func shapeSlashCommand(g *Guide, h header) {
	g.parameters = h.words("arguments")
	if h.list("disallowed-tools") != "" {
		g.warn(h.line("disallowed-tools"), "disallowed-tools cannot be enforced in a command or a skill; give the work to a subagent with disallowedTools")
		g.Broken = true
	}
	if h.text("allowed-tools") != "" {
		g.skip(h.line("allowed-tools"), "allowed-tools approves nothing, because approvals are set in Settings")
	}
	h.refuseHooks()
	h.skip("model", "effort", "context", "agent")
	if line := g.inlineCommandLine(); line > 0 {
		g.skip(line, "a command marked with ! does not run in advance; the agent is asked to run it")
	}
}

// Commands returns every command. One with no description is described by its first line.
func (l *Library) Commands() []Guide {
	return shadow(l.collect(l.bases(), []string{".cursor/commands", ".claude/commands"}, withExtension(".md"), func(g *Guide, h header) {
		// A command is plain Markdown, which may well open with a ruled line.
		described := *g
		h.guide = &described
		if h.parse(); len(described.Faults) == 0 && len(h.fields) > 0 {
			*g = described
		}
		h.guide = g
		if inner, found := strings.CutPrefix(g.source(), ".claude/commands/"); found { // git/push.md is /git:push
			g.Name = strings.ReplaceAll(strings.TrimSuffix(inner, path.Ext(inner)), "/", ":")
		}
		firstLine, _, _ := strings.Cut(strings.TrimLeft(g.text, "#- \t\n"), "\n")
		g.Kind, g.Name, g.Description = event.CommandGuide, asWord(g.Name), cmp.Or(h.text("description"), strings.TrimSpace(firstLine))
		shapeSlashCommand(g, h)
	}))
}

// FindSlashCommand finds the command or skill that a slash names. The folder in a name such as git:push may be left out.
func FindSlashCommand(orders []Guide, name string) (Guide, bool) {
	if guide, found := Named(orders, name); found {
		return guide, true
	}
	at := slices.IndexFunc(orders, func(g Guide) bool { return g.Usable() && strings.HasSuffix(g.Name, ":"+name) })
	if at < 0 {
		return Guide{}, false
	}
	return orders[at], true
}

// asWord makes a name fit to be typed after a slash.
func asWord(name string) string { return strings.Join(strings.Fields(name), "-") }

// Readable returns the paths in the user's home and above the workspace that hold skills and rules for the model to read.
func (l *Library) Readable() (paths []string) {
	var folders []string
	for _, base := range l.bases()[1:] {
		for _, folder := range slices.Concat(ruleFolders, skillFolders) {
			// The user's own links may lead anywhere, but a repository's links may not lead outside it.
			if dir, _ := l.ws.Resolve(filepath.Join(base.dir, folder)); base.personal || dir == filepath.Join(base.dir, folder) {
				folders = append(folders, dir)
			}
		}
	}
	for _, guide := range slices.Concat(l.Skills(), l.Rules()) {
		switch {
		case !guide.Personal && !guide.from.above || guide.Broken || workspace.WithinAny(folders, guide.File):
		case guide.from.above:
			folders = append(folders, guide.File)
		case guide.Kind == event.SkillGuide: // installed as a link
			if dir, err := l.ws.Resolve(filepath.Dir(guide.Path)); err == nil {
				folders = append(folders, dir, guide.File)
			}
		case guide.Kind == event.DescribedRule:
			folders = append(folders, guide.File)
		}
	}
	for _, folder := range folders {
		if _, holdsHome := workspace.Within(folder, l.home); folder != "" && !holdsHome {
			paths = append(paths, l.unhidden(folder)...)
		}
	}
	return paths
}

// unhidden returns a path whole, or in pieces that leave out the hidden files below it, such as a skill's .env.
func (l *Library) unhidden(path string) []string {
	entries, _ := os.ReadDir(path)
	var pieces, children []string
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		children = append(children, child)
		switch {
		case l.hiding.Hidden(child, entry.IsDir()):
		case entry.IsDir() && !isVendored(entry.Name()):
			pieces = append(pieces, l.unhidden(child)...)
		default:
			pieces = append(pieces, child)
		}
	}
	if slices.Equal(pieces, children) {
		return []string{path}
	}
	return pieces
}
