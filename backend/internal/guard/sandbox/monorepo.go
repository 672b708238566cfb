package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"bottega/backend/internal/workspace"
)

// newLocks say, by tool, which commands make a lock file, and what one with nothing in it looks like.
var newLocks = map[string]struct {
	commands *regexp.Regexp
	empty    string
}{
	"cargo": {regexp.MustCompile(`\bcargo\s+(\+\S+\s+)?(b|build|c|check|t|test|r|run|clippy|fetch|add|update|doc|bench|nextest|generate-lockfile)\b`), "version = 3\n"},
	"npm":   {regexp.MustCompile(`\bnpm\s+(i|install|add|update|uninstall)\b`), `{"lockfileVersion": 3}` + "\n"},
}

// monorepoOutputs are what the builds of a monorepo's member write above it. A link is left out, since it may lead anywhere.
func monorepoOutputs(root string) (paths []string) {
	for _, repo := range workspace.Monorepos(root) {
		for _, path := range []string{repo.Output, repo.Lock} {
			if slices.Contains(existing(path), path) && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// makeMonorepoOutputs creates the outputs that a command could not create from inside the sandbox.
// Git does not show an empty folder but would show a lock file, so that is created only for a command that would create it anyway.
func (s *Sandbox) makeMonorepoOutputs(command string) {
	for _, repo := range workspace.Monorepos(s.options.Workspace.Root()) {
		_ = os.Mkdir(repo.Output, 0o755) // after an error, the program reports the missing folder
		lock, known := newLocks[repo.Tool]
		if !known || !lock.commands.MatchString(command) {
			continue
		}
		if repo.Tool == "npm" && len(existing(filepath.Join(filepath.Dir(repo.Lock), "npm-shrinkwrap.json"))) > 0 {
			continue
		}
		if file, err := os.OpenFile(repo.Lock, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644); err == nil {
			_, _ = file.WriteString(lock.empty)
			_ = file.Close()
			s.emptyLocks.Store(repo.Lock, lock.empty)
		}
	}
}

// removeEmptyLocks removes the lock files that we made and no command has filled.
func (s *Sandbox) removeEmptyLocks() {
	for path, empty := range s.emptyLocks.Range {
		if text, err := os.ReadFile(path.(string)); err == nil && string(text) == empty {
			_ = os.Remove(path.(string))
		}
	}
}
