package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"

	"bottega/backend/internal/chans"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/ignore"
)

// The most folders that are watched: in a project, and in a home folder or a whole disk.
const watchBudget, broadBudget = 50_000, 2_000

// tree keeps a watch on each folder as folders come and go.
type tree struct {
	*Watcher
	watched  map[string]*folder
	ignored  map[string]bool // folders left out, which a change of rules may bring in
	excluded []string
	budget   int
	git      ignore.GitDirs
}

type folder struct {
	children map[string]bool
}

func newTree(w *Watcher) *tree {
	t := &tree{Watcher: w, watched: map[string]*folder{}, ignored: map[string]bool{}, budget: watchBudget}
	if w.ws.Broad() {
		t.budget = broadBudget
	}
	return t
}

// addAll starts over, except for the ignored folders that are followed.
func (t *tree) addAll() {
	var followed []string
	for dir := range t.watched {
		if t.ignored[dir] {
			followed = append(followed, dir)
		}
	}
	t.remove(t.ws.Root())
	t.add(t.ws.Root())
	for _, dir := range followed {
		t.follow(dir)
	}
	t.watchGit()
}

// add watches top and the folders below it, nearest first. Each is watched before it is
// listed, so that no new folder falls between the two.
func (t *tree) add(top string) {
	rules := t.ws.IgnoreRules()
	for queue := []string{top}; len(queue) > 0 && !t.isClosed(); queue = queue[1:] {
		dir := queue[0]
		if t.isExcluded(dir) || filepath.Base(dir) == ".git" && dir != t.ws.Root() {
			continue
		}
		if rules.Ignored(dir, true) {
			t.ignored[dir] = true
			continue
		}
		delete(t.ignored, dir)
		for _, entry := range t.watch(dir) {
			if entry.IsDir() {
				queue = append(queue, filepath.Join(dir, entry.Name()))
			}
		}
	}
}

func (t *tree) follow(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() && t.watched[dir] == nil {
		t.ignored[dir] = true
		t.watch(dir)
	}
}

// watch watches one folder, and lists it.
func (t *tree) watch(dir string) []fs.DirEntry {
	if t.budget <= 0 {
		t.markUnreliable()
		return nil
	}
	err := t.notify.Add(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil // its parent's watch will tell when that changes
	}
	if err != nil || !ordered(dir) {
		t.markUnreliable()
	}
	entries, _ := os.ReadDir(dir)
	if t.watched[dir] == nil {
		t.watched[dir] = &folder{children: map[string]bool{}}
		t.budget--
	}
	if parent := t.watched[filepath.Dir(dir)]; parent != nil && dir != t.ws.Root() {
		parent.children[dir] = true
	}
	return entries
}

// remove drops the watches at and below dir. A moved folder's would go on under its old name.
func (t *tree) remove(dir string) {
	delete(t.ignored, dir)
	gone := t.watched[dir]
	if gone == nil {
		return
	}
	for child := range gone.children {
		t.remove(child)
	}
	_ = t.notify.Remove(dir) // a deleted folder's watch has gone already
	t.budget++
	delete(t.watched, dir)
	if parent := t.watched[filepath.Dir(dir)]; parent != nil {
		delete(parent.children, dir)
	}
}

func (t *tree) handle(abs string, op fsnotify.Op) {
	if t.isExcluded(abs) || t.handleGit(abs, op) {
		return
	}
	rel, inside := t.ws.Rel(abs)
	if !inside {
		return
	}
	if op.Has(fsnotify.Remove | fsnotify.Rename | fsnotify.Create) {
		t.remove(abs)
		if rel == "." {
			t.markUnreliable()
		}
	}
	// A change of permissions may open a folder that could not be watched.
	if op != fsnotify.Write {
		if info, err := os.Lstat(abs); err == nil && info.IsDir() {
			t.add(abs)
		}
	}
	if name := filepath.Base(abs); name == ignore.FileName || name == ".git" {
		t.rulesChanged()
	}
	t.changed(rel)
}

// rulesChanged brings in the folders that are no longer ignored.
func (t *tree) rulesChanged() {
	rules := t.ws.IgnoreRules()
	for dir := range t.ignored {
		if rules.Ignored(dir, true) {
			continue
		}
		delete(t.ignored, dir)
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			t.add(dir)
			rel, _ := t.ws.Rel(dir)
			t.changed(rel)
		}
	}
}

func (t *tree) isExcluded(abs string) bool {
	return slices.ContainsFunc(t.excluded, func(dir string) bool { return isWithin(dir, abs) })
}

func isWithin(dir, abs string) bool {
	if dir == "" || !strings.HasPrefix(abs, dir) {
		return false
	}
	_, inside := workspace.Within(dir, abs)
	return inside
}

func (t *tree) isClosed() bool { return chans.Closed(t.closed) }
