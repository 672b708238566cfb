package watch

import (
	"maps"
	"slices"
	"time"

	"bottega/backend/fault"
)

const (
	// batchDelay is how long changes are batched before subscribers are called.
	batchDelay = 50 * time.Millisecond
	// maxPaths is how many paths are remembered; past it, anything may have changed.
	maxPaths = 50_000
)

type pathSet struct {
	paths      map[string]struct{}
	everything bool
}

func (s *pathSet) add(path string) {
	switch {
	case s.everything:
	case path == "." || len(s.paths) == maxPaths:
		*s = pathSet{everything: true}
	case s.paths == nil:
		s.paths = map[string]struct{}{path: {}}
	default:
		s.paths[path] = struct{}{}
	}
}

func (s *pathSet) take() (paths []string, everything bool) {
	paths, everything = slices.Sorted(maps.Keys(s.paths)), s.everything
	*s = pathSet{}
	return paths, everything
}

func (w *Watcher) changed(rel string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.unreported.add(rel)
	if rel != headPath {
		w.undrained.add(rel)
	}
	nudge(w.news)
}

// changedAll also releases those who wait for a marker, since its event may be among the lost.
func (w *Watcher) changedAll() {
	w.changed(".")
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, passed := range w.barriers {
		nudge(passed)
	}
}

func (w *Watcher) signalled(abs string, heard func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.dueSignals[abs] = heard
	nudge(w.news)
}

// deliver calls subscribers apart from the reading of events, so that they may call Drain.
func (w *Watcher) deliver() {
	var due <-chan time.Time
	for {
		select {
		case <-w.closed:
			return
		case <-w.news:
			if due == nil {
				due = time.After(batchDelay)
			}
		case <-due:
			due = nil
			w.deliverBatch()
		case done := <-w.flushes:
			w.deliverBatch()
			close(done)
		}
	}
}

func (w *Watcher) deliverBatch() {
	w.mutex.Lock()
	paths, everything := w.unreported.take()
	subscribers, signals := w.subscribers, slices.Collect(maps.Values(w.dueSignals))
	clear(w.dueSignals)
	w.mutex.Unlock()
	for _, heard := range signals {
		fault.Contained("a file change listener", heard)()
	}
	if everything || len(paths) > 0 {
		for _, report := range subscribers {
			fault.Contained("a workspace change listener", func() { report(paths) })()
		}
	}
}

func nudge(waiter chan struct{}) {
	select {
	case waiter <- struct{}{}:
	default:
	}
}
