package rules

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"bottega/backend/event"
)

// NestedName is the file that holds the rules for its folder.
const NestedName = "AGENTS.md"

const rulesFolder = ".cursor/rules"

// Rules gives every rule but the nested ones.
func (l *Library) Rules() []Guide { return slices.Clone(l.rules()) }

func (l *Library) readRules() (rules []Guide) {
	for _, base := range l.bases() {
		for _, name := range []string{".cursorrules", NestedName, "CLAUDE.md"} {
			rules = l.add(rules, filepath.Join(base.dir, name), base.personal, func(g *Guide, _ header) {
				g.Kind, g.Name = event.AlwaysRule, name
			})
		}
	}
	return append(rules, l.collect([]string{rulesFolder}, withExtension(".mdc"), shapeRule)...)
}

func shapeRule(g *Guide, h header) {
	h.parse()
	g.Description, g.Globs = h.text("description"), h.globs("globs")
	switch {
	case h.flag("alwaysApply"):
		g.Kind = event.AlwaysRule
	case len(g.Globs) > 0:
		g.Kind = event.GlobRule
	case g.Description != "":
		g.Kind = event.DescribedRule
	default:
		g.Kind = event.ManualRule
	}
}

// Nested gives the rules of the folders above some of the workspace's files, outermost first.
func (l *Library) Nested(paths []string) (rules []Guide) {
	for _, dir := range foldersAbove(paths) {
		rules = l.add(rules, l.ws.Abs(path.Join(dir, NestedName)), false, func(g *Guide, _ header) {
			g.Kind, g.Name = event.NestedRule, g.Path
		})
	}
	return rules
}

func foldersAbove(paths []string) (folders []string) {
	for _, rel := range paths {
		for dir := path.Dir(rel); dir != "." && dir != "/"; dir = path.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// Matches reports whether the guide's globs take in a path of the workspace. The last that fits
// decides, and one that starts with ! leaves the path out.
func (g Guide) Matches(rel string) (matches bool) {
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
