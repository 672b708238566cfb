package watch

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/fsnotify/fsnotify"

	"bottega/backend/internal/workspace/ignore"
)

// repositorySignal is no absolute path, and so no file's signal.
const repositorySignal = "repository"

// OnRepository registers a function to call, like a subscriber, after git's index, branches or merge state change.
func (w *Watcher) OnRepository(heard func()) {
	w.request(func() { w.signals[repositorySignal] = heard })
}

// watchGit watches the few folders of the repository that say where HEAD is and what is ignored.
// A failure costs only promptness: review reads HEAD for itself.
func (t *tree) watchGit() {
	dirs, found := ignore.FindGitDirs(t.ws.Root())
	if !found {
		return
	}
	t.git = dirs
	for _, dir := range []string{t.git.Own, t.git.Common} {
		for _, below := range []string{".", "info", "refs", "reftable"} {
			_ = t.notify.Add(filepath.Join(dir, below))
		}
	}
	for _, refs := range []string{"heads", "remotes"} {
		_ = filepath.WalkDir(filepath.Join(t.git.Common, "refs", refs), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = t.notify.Add(path)
			}
			return nil
		})
	}
}

// handleGit deals with an event in the repository's own data, and reports whether it was one.
func (t *tree) handleGit(abs string, op fsnotify.Op) bool {
	if abs == t.ws.Abs(".git") {
		t.watchGit()
		t.rulesChanged()
		t.changed(headPath)
		return true
	}
	if !isWithin(t.git.Own, abs) && !isWithin(t.git.Common, abs) {
		return false
	}
	name, path := filepath.Base(abs), filepath.ToSlash(abs)
	if heard := t.signals[repositorySignal]; heard != nil && !strings.HasSuffix(name, ".lock") {
		t.signalled(repositorySignal, heard)
	}
	switch {
	case strings.HasSuffix(name, ".lock"):
	case name == "HEAD" || name == "packed-refs" || name == "refs" || name == "tables.list" || strings.Contains(path, "/refs/heads"):
		if op.Has(fsnotify.Create) {
			t.watchGit()
		}
		t.changed(headPath)
	case strings.Contains(path, "/refs/remotes") && op.Has(fsnotify.Create):
		t.watchGit()
	case name == "info":
		t.watchGit()
		t.rulesChanged()
	case name == "index" || name == "exclude" || name == "config":
		t.rulesChanged()
	}
	return true
}
