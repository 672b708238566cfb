package rules

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"bottega/backend/event"
	"bottega/backend/internal/workspace"
)

// standingFiles hold rules for all that is in their folder.
var standingFiles = []string{".cursorrules", "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".github/copilot-instructions.md"}

var ruleFolders = []string{".cursor/rules", ".claude/rules", ".github/instructions"}

// toolFolders are those in which tools keep a project's guides.
var toolFolders = []string{".cursor", ".claude", ".github", ".agents", ".codex"}

// Rules returns every rule but the nested ones.
func (l *Library) Rules() []Guide { return slices.Clone(l.rules()) }

func (l *Library) readRules() []Guide { return l.rulesOf(l.bases()) }

func (l *Library) rulesOf(bases []base) (rules []Guide) {
	for _, base := range bases {
		for _, name := range standingFiles {
			rules = l.add(rules, filepath.Join(base.dir, name), base, func(g *Guide, _ header) {
				g.Kind, g.Name = event.AlwaysRule, g.Folder+name
			})
		}
	}
	rules = append(rules, l.collect(bases, ruleFolders, withExtension(".mdc", ".md"), shapeRule)...)
	for n, rule := range rules {
		if rule.Kind == event.AlwaysRule && rule.Folder != "" {
			rules[n].Kind = event.NestedRule
		}
	}
	return rules
}

func shapeRule(g *Guide, h header) {
	h.parse()
	g.Description, g.Globs = h.text("description"), slices.Concat(h.globs("globs"), h.globs("paths"), h.globs("applyTo"))
	if g.Name = strings.TrimSuffix(g.Name, ".instructions"); g.Name == "RULE" {
		g.Name = filepath.Base(filepath.Dir(g.Path))
	}
	fitsAll := slices.Equal(h.words("applyTo"), []string{"**"})
	switch {
	case h.flag("alwaysApply"), fitsAll, g.isClaudes() && len(g.Globs) == 0:
		g.Kind = event.AlwaysRule
	case len(g.Globs) > 0:
		g.Kind = event.GlobRule
	case g.Description != "":
		g.Kind = event.DescribedRule
	default:
		g.Kind = event.ManualRule
		// Its author probably expects it to apply, unless it only documents the rules.
		beside := g.Name == "README" || filepath.Base(g.Path) != "RULE.md" && workspace.Exists(filepath.Join(filepath.Dir(g.File), "RULE.md"))
		if len(h.fields) == 0 && filepath.Ext(g.Path) == ".md" && !g.Broken && !beside {
			g.warn(1, "there is no front matter, so this rule applies only when you write @"+g.Name)
		}
	}
}

// MayBeNested reports whether a file of the workspace could be a guide of the folder that holds it.
func MayBeNested(rel string) bool {
	return slices.Contains(standingFiles, path.Base(rel)) || path.Base(rel) == ".mcp.json" ||
		slices.ContainsFunc(toolFolders, func(name string) bool { return strings.Contains(rel, "/"+name+"/") })
}

// Nested returns the rules and then the skills of the folders above some of the workspace's files, outermost first.
func (l *Library) Nested(paths []string) []Guide {
	var bases []base
	for _, dir := range foldersAbove(paths) {
		if !slices.Contains(toolFolders, path.Base(dir)) { // what is there belongs to the folder above
			bases = append(bases, l.below(dir))
		}
	}
	return append(l.rulesOf(bases), l.collect(bases, skillFolders, isSkillFile, shapeSkill)...)
}

func (l *Library) below(dir string) base { return base{dir: l.ws.Abs(dir), prefix: dir + "/"} }

func foldersAbove(paths []string) (folders []string) {
	for _, rel := range paths {
		for dir := path.Dir(rel); dir != "." && dir != "/"; dir = path.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// Matches reports whether the guide's globs take in a path of the workspace. They start at the guide's own
// project folder, though those of a nested one are often written from the root.
func (g Guide) Matches(rel string) bool {
	if g.from.above {
		return g.matchesPath(g.from.prefix + rel)
	}
	inner, isBelow := strings.CutPrefix(rel, g.Folder)
	return isBelow && (g.matchesPath(inner) || g.Folder != "" && g.matchesPath(rel))
}

// matchesPath lets the last matching glob decide. A glob that starts with ! excludes the path.
func (g Guide) matchesPath(rel string) (matches bool) {
	for _, glob := range g.Globs {
		// Brackets are more often part of a name, as in app/[id], than a set of characters.
		if glob, leavesOut := strings.CutPrefix(glob, "!"); fits(glob, rel) || fits(strings.ReplaceAll(glob, "[", `\[`), rel) {
			matches = !leavesOut
		}
	}
	return matches
}

// fits lets a glob that names a folder take in all that is below it.
func fits(glob, rel string) bool {
	glob = strings.TrimSuffix(glob, "/")
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	namesFolder := !strings.Contains(path.Base(glob), "*")
	return doublestar.MatchUnvalidated(glob, rel) || namesFolder && doublestar.MatchUnvalidated(glob+"/**", rel)
}
