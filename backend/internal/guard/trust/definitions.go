package trust

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/config/claudefile"
	"bottega/backend/internal/config/jsonfile"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/git"
)

const (
	maxDefinitions = 1 << 20
	gitTimeout     = 5 * time.Second
)

// definition is one program that the workspace would start.
type definition struct {
	event.Program
	// written is all that the file says about it, if that is more than Program shows.
	written string
	scripts []string
	hook    hooks.Hook
	// startsImplicitly is set for a program that git starts when it is only asked to read.
	startsImplicitly bool
}

func (d definition) digest() string {
	parts := []string{d.Source, d.Name, d.Command, d.written}
	for _, script := range d.scripts {
		parts = append(parts, scriptDigest(script))
	}
	return digest(parts...)
}

func digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// load calls read unless there is no file. A repository may ship a link to a device.
func load(path string, read func() error) (problems []string) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil
	case !info.Mode().IsRegular() || info.Size() > maxDefinitions:
		return []string{fmt.Sprintf("%s is not a regular file of at most %d MiB", path, maxDefinitions>>20)}
	}
	if err := read(); err != nil {
		return []string{err.Error()}
	}
	return nil
}

func readHooks(dir string, personal bool) []hooks.Source {
	var file hooks.File
	path := filepath.Join(dir, ".cursor", "hooks.json")
	if !workspace.Exists(path) {
		return nil
	}
	problems := load(path, func() error { return jsonfile.File(path).Read(&file) })
	source := file.Compile()
	if problems != nil {
		source = hooks.Source{Err: errors.New(problems[0])}
	}
	source.Path, source.Personal = path, personal
	return []hooks.Source{source}
}

// HookSources are the files that define hooks, trusted or not: the user's first, and Cursor's before Claude Code's.
func (t Trust) HookSources() (sources []hooks.Source) {
	if home := claudefile.Home(); home != "" && home != t.Workspace.Root() {
		sources = readHooks(home, true)
	}
	return slices.Concat(sources, readHooks(t.Workspace.Root(), false), hooks.FromClaude(t.Workspace.Root()))
}

// hookDefinitions returns the hooks that need no trust, and those that do.
// A user's own hook needs trust if its script is in the workspace. A permission rule can only forbid, so it needs none.
func (t Trust) hookDefinitions() (users []hooks.Hook, definitions []definition, problems []string) {
	for _, source := range t.HookSources() {
		if source.Err != nil {
			problems = append(problems, source.Err.Error())
		}
		for _, problem := range source.Problems {
			problems = append(problems, source.Path+": "+problem)
		}
		for _, hook := range source.Hooks {
			if hook.IsRule() {
				users = append(users, hook)
				continue
			}
			switch dir, scripts := filepath.Dir(source.Path), t.scriptsOf(hook.Command); {
			case source.Personal && filepath.Base(dir) == ".cursor" && hasScriptIn(dir, hook.Command):
				hook.Dir = dir
				users = append(users, hook)
			case source.Personal && len(scripts) == 0:
				users = append(users, hook)
			default:
				program := event.Program{Source: "Hook", Name: string(hook.Event), Command: hook.Command}
				definitions = append(definitions, definition{Program: program, written: hook.Scope(), scripts: scripts, hook: hook})
			}
		}
	}
	return users, definitions, problems
}

// gitDefinitions finds none where git cannot read the config, since it then starts none either.
func (t Trust) gitDefinitions(ctx context.Context) (definitions []definition) {
	repo := git.Open(t.Workspace.Root())
	if repo == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	programs, _ := repo.Programs(ctx)
	for _, found := range programs {
		program := event.Program{Source: "Git config", Name: found.Key, Command: found.Command}
		definitions = append(definitions, definition{Program: program, startsImplicitly: found.StartsImplicitly()})
	}
	return definitions
}
