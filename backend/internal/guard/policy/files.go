package policy

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/guard/sandbox"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/ignore"
)

// refuseHidden allows a hidden file to be created, but not read or changed: a move would reveal it, and a failed edit would quote it.
func (g Gate) refuseHidden(effects tool.Effects) error {
	paths := slices.Concat(effects.Reads, effects.Writes)
	if len(paths) == 0 {
		return nil
	}
	hidden := g.hidden()
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil && hidden(path, info.IsDir()) {
			name, _ := g.Workspace.Rel(path)
			return fmt.Errorf("%s is hidden from you, %s. "+
				"Do not try to reach it another way; ask the user for what you need from it", name, ignore.HiddenBecause)
		}
	}
	return nil
}

func (g Gate) hidden() func(path string, isDir bool) bool {
	rules := g.Workspace.HidingRules()
	return func(path string, isDir bool) bool {
		return rules.Hidden(path, isDir) && !workspace.WithinAny(g.Readable, path)
	}
}

func (g Gate) judgeWrites(paths []string) *event.Approval {
	guarded := matching(paths, g.guarded)
	outside := matching(paths, func(path string) bool {
		return g.outside(path) && !slices.Contains(guarded, path) && !g.ruled(path, event.WriteRule)
	})
	switch {
	case len(guarded) > 0:
		subject := strings.Join(append(guarded, outside...), "\n")
		return &event.Approval{Reason: "This changes files that can start programs or change permission rules", Subject: subject}
	case len(outside) > 0:
		return g.pathQuestion("This changes files outside the workspace", event.WriteRule, outside)
	}
	return nil
}

func (g Gate) judgeReads(paths []string) *event.Approval {
	outside := matching(paths, func(path string) bool { return !g.readable(path) && !g.ruled(path, event.ReadRule, event.WriteRule) })
	if len(outside) == 0 {
		return nil
	}
	return g.pathQuestion("This reads outside the workspace", event.ReadRule, outside)
}

func (g Gate) outside(path string) bool {
	_, inside := g.Workspace.Rel(path)
	return !inside || slices.ContainsFunc(g.Private, func(dir string) bool {
		return workspace.WithinAny([]string{dir}, path) && !workspace.WithinAny([]string{dir}, g.Workspace.Root())
	})
}

func (g Gate) readable(path string) bool {
	return !g.outside(path) || workspace.WithinAny(g.Readable, path)
}

// guarded reports the files that make git or an agent start a program, or that hide others.
// Case is folded, as some file systems do.
func (g Gate) guarded(path string) bool {
	name, _ := g.Workspace.Rel(path)
	name = "/" + strings.ToLower(filepath.ToSlash(name))
	definitions := append([]string{ignore.HidingFileName}, sandbox.DefinitionFiles...)
	if strings.Contains(name+"/", "/.git/") || slices.ContainsFunc(definitions, func(file string) bool { return strings.HasSuffix(name, "/"+file) }) {
		return true
	}
	// The same files may be reached under other names, through links or a .git that points elsewhere.
	targets := g.Scripts()
	if dirs, found := ignore.FindGitDirs(g.Workspace.Root()); found {
		definitions = append(definitions, dirs.Own, dirs.Common)
	}
	for _, file := range definitions {
		if target, err := g.Workspace.Resolve(file); err == nil {
			targets = append(targets, target)
		}
	}
	return workspace.WithinAny(targets, path)
}

// ruled reports whether a rule of one of the kinds covers a path. None covers our own files.
func (g Gate) ruled(path string, kinds ...event.RuleKind) bool {
	return !workspace.WithinAny(g.Private, path) && slices.ContainsFunc(g.Rules(), func(rule event.Rule) bool {
		covered, err := g.Workspace.Resolve(rule.Pattern)
		return err == nil && slices.Contains(kinds, rule.Kind) && workspace.WithinAny([]string{covered}, path)
	})
}

// pathQuestion offers a rule for the first path's folder, or for that path alone where the folder
// would take in the workspace or the home folder.
func (g Gate) pathQuestion(reason string, kind event.RuleKind, paths []string) *event.Approval {
	question := &event.Approval{Reason: reason, Subject: strings.Join(paths, "\n")}
	home, _ := os.UserHomeDir()
	home, _ = g.Workspace.Resolve(home)
	candidates := []string{filepath.Dir(paths[0]), paths[0]}
	if info, err := os.Stat(paths[0]); err == nil && info.IsDir() {
		candidates = candidates[1:]
	}
	for _, candidate := range candidates {
		covers := func(path string) bool { return workspace.WithinAny([]string{candidate}, path) }
		tooWide := slices.ContainsFunc(append([]string{home, g.Workspace.Root()}, g.Private...), covers)
		if !tooWide && !workspace.WithinAny(g.Private, candidate) && len(matching(paths, covers)) == len(paths) {
			question.Always = &event.Rule{Kind: kind, Pattern: candidate}
			break
		}
	}
	return question
}
