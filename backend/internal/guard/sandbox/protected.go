package sandbox

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/workspace/ignore"
)

const (
	// maxRepositoryDepth is how far below the root other repositories are looked for.
	maxRepositoryDepth = 3
	// blockedSuffix is added to a file's name so that programs no longer load it.
	blockedSuffix = ".blocked"
)

// DefinitionFiles make an agent start programs.
var DefinitionFiles = []string{".cursor/mcp.json", ".cursor/hooks.json", ".mcp.json", ".claude/settings.json", ".claude/settings.local.json"}

// definitions are the paths that start programs outside the sandbox. They need not exist.
func (s *Sandbox) definitions() []string {
	root := s.options.Workspace.Root()
	paths := append([]string{filepath.Join(root, ".git")}, s.options.Scripts()...)
	for _, name := range DefinitionFiles {
		paths = append(paths, filepath.Join(root, name))
	}
	if dirs, found := ignore.FindGitDirs(root); found {
		paths = append(paths, dirs.Own, dirs.Common)
	}
	return paths
}

func nestedRepositories(dir string, depth int) (found []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case entry.Name() == ".git":
			found = append(found, path)
		case depth > 0 && entry.IsDir() && entry.Name() != "node_modules":
			found = append(found, nestedRepositories(path, depth-1)...)
		}
	}
	return found
}

// Stamp changes when a protected file or a monorepo's output comes, goes or is replaced. A shell
// that was started before that no longer has it mounted.
func (s *Sandbox) Stamp() string {
	var stamp strings.Builder
	for _, path := range append(s.definitions(), monorepoOutputs(s.options.Workspace.Root())...) {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(&stamp, path, identity(info))
		}
	}
	return stamp.String()
}

// Watch runs before a command, and handles paths that cannot be mounted because they do not exist yet.
// It creates a monorepo's outputs.
// The returned function renames the protected files that have appeared since, and returns their new names.
func (s *Sandbox) Watch(command string) (block func() []string) {
	s.makeMonorepoOutputs(command)
	before := s.runnable()
	return func() (blocked []string) {
		root, err := os.OpenRoot(s.options.Workspace.Root()) // so that no link leads the renaming elsewhere
		if err != nil {
			return nil
		}
		defer root.Close()
		for _, name := range s.runnable() {
			if !slices.Contains(before, name) && root.Rename(name, name+blockedSuffix) == nil {
				blocked = append(blocked, name+blockedSuffix)
			}
		}
		return blocked
	}
}

func (s *Sandbox) runnable() (names []string) {
	root := os.DirFS(s.options.Workspace.Root())
	for _, pattern := range append([]string{".git/hooks/*", ".git/commondir"}, DefinitionFiles...) {
		found, _ := fs.Glob(root, pattern)
		names = append(names, found...)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return strings.HasSuffix(name, ".sample") || strings.HasSuffix(name, blockedSuffix)
	})
}
