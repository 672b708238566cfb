package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"bottega/backend/internal/workspace"
)

var (
	// gitStores are the folders in .git that hold only data. All others stay read-only.
	gitStores = []string{"objects", "refs", "logs", "reftable", "rr-cache", "lfs"}
	// gitPrograms can make git start a program, or lead it to files that can.
	gitPrograms = []string{"config", "config.worktree", "commondir", "gitdir", "hooks", "info", "modules", "worktrees", "rebase-merge", "rebase-apply", "sequencer"}
)

// gitFolder is a git folder that can be written, except for what is guarded, which need not exist.
// The folder itself must be writable, since git replaces the index and HEAD by renaming a lock file.
type gitFolder struct {
	path    string
	guarded []string
}

// WrapGit is Wrap with no network, for a shell in which git stages, commits and creates branches.
// Linux cannot keep new files out of .git, so the caller must run nothing there that the agent could have written.
func (s *Sandbox) WrapGit(env []string) ([]string, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	l := s.layout(env)
	dirs, found := workspace.OwnGitDirs(l.root)
	if !found {
		return nil, errors.New("the folder has no git repository of its own")
	}
	for _, dir := range slices.Compact([]string{dirs.Common, dirs.Own}) { // the second lies within the first
		folder, names := gitFolder{path: dir}, slices.Clone(gitPrograms)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.IsDir() && !slices.Contains(gitStores, entry.Name()) && !slices.Contains(names, entry.Name()) {
				names = append(names, entry.Name())
			}
		}
		for _, name := range names {
			folder.guarded = append(folder.guarded, filepath.Join(dir, name))
		}
		l.git = append(l.git, folder)
	}
	return s.system.wrap(l, false), nil
}
