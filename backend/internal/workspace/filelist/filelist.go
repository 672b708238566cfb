// Package filelist keeps the names of a workspace's files in memory, current with the disk.
package filelist

import (
	"context"
	"io/fs"
	"sync"
	"time"

	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/ignore"
	"bottega/backend/internal/workspace/watch"
)

const (
	// maxFiles is the most files that a list holds.
	maxFiles = 500_000
	// maxAge is how long Paths reuses a list when the watcher is unreliable.
	maxAge = 10 * time.Second
	// maxChanges is how many changed paths are remembered; past it, the list is made anew.
	maxChanges = 50_000
	// maxRetracked is the same for paths that git has begun or ceased to track.
	maxRetracked = 2_000
)

// List is the files that Workspace.Walk returns. It does no work until it is first asked,
// and is safe for concurrent use.
type List struct {
	ws      *workspace.Workspace
	watcher *watch.Watcher
	limit   int

	// updating is a lock that can be waited for with a context. It guards the next four.
	updating chan struct{}
	paths    []string
	stamp    ignore.Stamp
	scanned  time.Time
	// unwatched is set when the list has files in a folder that git ignores.
	unwatched bool

	mutex sync.Mutex
	// changed is nil while the list has to be made anew.
	changed map[string]bool
}

// New returns the list of a workspace. Without a watcher, it reads the disk again when asked.
func New(ws *workspace.Workspace, watcher *watch.Watcher) *List {
	l := &List{ws: ws, watcher: watcher, limit: maxFiles, updating: make(chan struct{}, 1)}
	if watcher != nil {
		watcher.Subscribe(l.note)
	}
	return l
}

func (l *List) note(paths []string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if paths == nil || l.changed == nil || len(l.changed) > maxChanges {
		l.changed = nil
		return
	}
	for _, path := range paths {
		l.changed[path] = true
	}
}

func (l *List) takeChanged() map[string]bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	changed := l.changed
	l.changed = map[string]bool{}
	return changed
}

// Paths returns the first maxFiles files, relative to the workspace and in the order of a walk. They must
// not be modified. Where not every folder is watched, a change may take ten seconds to show.
func (l *List) Paths(ctx context.Context) ([]string, error) {
	paths, _, err := l.update(ctx, l.synced(ctx))
	return paths, err
}

// Each is Workspace.Walk for those who need only names. It misses no change made before the call.
func (l *List) Each(ctx context.Context, absDir string, visit func(abs string)) error {
	rel, inside := l.ws.Rel(absDir)
	// Do not list the whole workspace for the sake of one folder.
	if inside && (rel == "." || l.isMade()) && l.synced(ctx) {
		paths, exact, err := l.update(ctx, true)
		if err != nil {
			return err
		}
		// A folder with no listed file may be an ignored one, which a walk enters when it is named.
		if start, end := span(paths, rel); exact && start < end {
			for _, path := range paths[start:end] {
				visit(l.ws.Abs(path))
			}
			return nil
		}
	}
	return l.ws.Walk(ctx, absDir, func(abs string, _ fs.DirEntry) error {
		visit(abs)
		return nil
	})
}

func (l *List) isMade() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.changed != nil
}

func (l *List) synced(ctx context.Context) bool { return l.watcher != nil && l.watcher.Sync(ctx) }

// update brings the list up to date. exact says that it is just what a walk would give.
func (l *List) update(ctx context.Context, synced bool) (paths []string, exact bool, err error) {
	select {
	case l.updating <- struct{}{}:
		defer func() { <-l.updating }()
	case <-ctx.Done():
		return nil, false, ctx.Err()
	}
	changed, walker := l.takeChanged(), l.ws.Walker()
	stamp := walker.Search.Stamp(walker.Hiding)
	retracked, all := stamp.Since(l.stamp)
	doubtful := !synced || l.unwatched || len(l.paths) == l.limit
	if changed == nil || all || len(retracked) > maxRetracked || l.watcher == nil || doubtful && time.Since(l.scanned) > maxAge {
		changed, retracked = map[string]bool{".": true}, nil
		l.scanned, l.unwatched = time.Now(), false
	}
	for _, abs := range retracked {
		if rel, inside := l.ws.Rel(abs); inside {
			changed[l.reachable(rel)] = true
		}
	}
	if paths, err = l.rescan(ctx, walker, outermost(changed)); err != nil {
		l.note(nil)
		return nil, false, err
	}
	exact = len(l.paths) < l.limit && len(paths) < l.limit
	if len(l.paths) == l.limit && len(paths) < l.limit {
		l.note(nil) // there is room again for files that were cut off
	}
	l.paths, l.stamp, l.unwatched = paths, stamp, l.unwatched || walker.Search.Revived()
	return paths, exact && !l.unwatched, nil
}
